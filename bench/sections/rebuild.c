#include "bench/builds.h"

/* The largest screen is left out, since one of its multisampled textures takes 530 MB. */
enum { SCREENS_WITH_STENCIL = 2 };

typedef struct {
    depths inputs;
    figure read_once, tutorial;
} comparison;

/* Returns the pyramid's megabytes. */
static double compare(bench *b, const comparison *with, const char *method, hiz_context *context)
{
    hiz_pyramid *pyramid = bench_pyramid(b, context, with->inputs.size, (hiz_pyramid_desc){0});
    const figure time = time_rebuild(b, context, pyramid, &with->inputs);
    REPORT(&b->report, method, CELL(time, "us"), CELL(ratio(time, with->read_once), "x read-once"),
           CELL(ratio(with->tutorial, time), "x the tutorial's speed"));
    const double megabytes = 1e-6 * (double)bench_pyramid_info(pyramid).memory_bytes;
    hiz_pyramid_destroy(pyramid);
    return megabytes;
}

static void compare_format(bench *b, screen size, depth_format format)
{
    depths inputs = depths_render(b, size, format);
    const figure read_once = time_read_once(b, &inputs);
    REPORT(&b->report, "read-once", CELL(read_once, "us"));
    hiz_pyramid *pyramid = bench_pyramid(b, b->context, size, (hiz_pyramid_desc){0});
    const figure time = time_rebuild(b, b->context, pyramid, &inputs);
    REPORT(&b->report, "libhiz", CELL(time, "us"), CELL(ratio(time, read_once), "x read-once"));
    hiz_pyramid_destroy(pyramid);
    depths_destroy(&inputs);
}

static void run(bench *b)
{
    hiz_context *portable =
        bench_create_context(b, (hiz_context_desc){.disabled_features = HIZ_FEATURE_SUBGROUPS});
    REPORT(&b->report, "empty dispatch", CELL(time_empty_dispatch(b), "us"));
    for (int i = 0; i < MAX_SCREENS && b->scale.screens[i].width; i++) {
        comparison with = {.inputs = depths_render(b, b->scale.screens[i], D32F)};
        with.read_once = time_read_once(b, &with.inputs);
        REPORT(&b->report, "read-once", CELL(with.read_once, "us"));
        with.tutorial = time_tutorial(b, &with.inputs);
        REPORT(&b->report, "tutorial", CELL(with.tutorial, "us"));

        const double megabytes = compare(b, &with, "libhiz", b->context);
        compare(b, &with, "libhiz, no subgroups", portable);
        const figure copied = time_rebuild_from_renderbuffer(b, &with.inputs);
        REPORT(&b->report, "libhiz, from a renderbuffer", CELL(copied, "us"),
               CELL(ratio(copied, with.read_once), "x read-once"));
        REPORT(&b->report, "libhiz's memory", CELL(exactly(megabytes), "MB"));
        depths_destroy(&with.inputs);
    }
    hiz_context_destroy(portable);
    for (int i = 0; i < SCREENS_WITH_STENCIL && b->scale.screens[i].width; i++) {
        compare_format(b, b->scale.screens[i], D24S8);
        compare_format(b, b->scale.screens[i], D24S8_4_SAMPLES);
    }
}

const section section_rebuild = {"rebuild", "the default pyramid's rebuild and memory", .run = run};
