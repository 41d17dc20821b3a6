#include "bench/builds.h"

static void compare(bench *b, screen size)
{
    depths inputs = depths_render(b, size, D32F);
    const figure tutorial = time_tutorial(b, &inputs);
    REPORT(&b->report, "tutorial", CELL(tutorial, "us"));

    hiz_pyramid *pyramid =
        bench_pyramid(b, b->context, size, (hiz_pyramid_desc){.mipmap = HIZ_MIPMAP_FULL_SIZE});
    figure time = time_rebuild(b, b->context, pyramid, &inputs);
    time.wrong |= !report_check(&b->report, bench_pyramid_info(pyramid).mipmap_texture,
                                "libhiz: the pyramid has no mipmap texture");
    REPORT(&b->report, "libhiz, with its pyramid", CELL(time, "us"),
           CELL(ratio(tutorial, time), "x the tutorial's speed"));
    hiz_pyramid_destroy(pyramid);
    depths_destroy(&inputs);
}

static void run(bench *b)
{
    for (int i = 0; i < 2 && b->scale.screens[i].width; i++)
        compare(b, b->scale.screens[i]);
}

const section section_mipmap = {"mipmap", "the standard texture, with level 0", .run = run};
