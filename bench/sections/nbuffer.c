#include "bench/builds.h"

static void compare(bench *b, screen size)
{
    depths inputs = depths_render(b, size, D32F);
    const figure by_level = time_nbuffer_by_level(b, &inputs);
    REPORT(&b->report, "dispatch per level", CELL(by_level, "us"));

    hiz_pyramid *pyramid =
        bench_pyramid(b, b->context, size, (hiz_pyramid_desc){.kind = HIZ_KIND_NBUFFER});
    const figure time = time_rebuild(b, b->context, pyramid, &inputs);
    REPORT(&b->report, "libhiz", CELL(time, "us"), CELL(ratio(by_level, time), "x its speed"),
           CELL(exactly(1e-6 * (double)bench_pyramid_info(pyramid).memory_bytes), "MB"));
    hiz_pyramid_destroy(pyramid);
    depths_destroy(&inputs);
}

static void run(bench *b)
{
    for (int i = 0; i < 2 && b->scale.screens[i].width; i++)
        compare(b, b->scale.screens[i]);
}

const section section_nbuffer = {"nbuffer", "building every level of an N-buffer", .run = run};
