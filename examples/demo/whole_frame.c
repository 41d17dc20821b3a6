/* Shows what culling saves in a whole frame, with its own time included. */
#include "examples/demo/demo.h"
#include "tools/progress.h"
#include "tools/still_view.h"

#include <stdio.h>

/* A GPU that has idled while kernels compiled can run at half speed for the next 200 ms. */
static const sampling least = {.frames = 3, .milliseconds = 500};

static void print_row(const char *prefix, const char *name, frame_cost cost, frame_cost frustum)
{
    const int printed = printf("%s%s", prefix, name);
    printf("%*.0f %12.0f %10.3f %8.1fx\n", 36 - printed, cost.objects, cost.triangles,
           cost.milliseconds, frustum.milliseconds / cost.milliseconds);
}

static bool measure_mode(hiz_context *context, scene_renderers painters, const still_view *still,
                         culling_options options)
{
    const char *name = draw_mode_name(options.mode);
    scene_culler culler = scene_culler_create(context, painters, options);
    frame_faults faults = {0};
    const frame_cost cost = still_view_cull(still, &culler, &faults);
    scene_culler_destroy(&culler);
    print_row("culled by ", name, cost, still->frustum);
    char text[FAULT_TEXT_BYTES];
    if (!frame_is_faultless(faults))
        fprintf(stderr, "the frame by %s is wrong: %s\n", name,
                frame_describe_faults(faults, text));
    return frame_is_faultless(faults);
}

bool run_whole_frame(hiz_context *context, scene_renderers painters, const render_target *target,
                     const demo_options *options)
{
    const camera view = painters.instances->world->views[options->view - 1];
    printf("\nwhole frame of view %-5u %10s %12s %10s %9s\n", options->view, "objects", "triangles",
           "ms", "speed-up");
    progress_begin("timing whole frames", 0);
    still_view still = still_view_create(painters.instances, target, view, least);
    print_row("", "instances in the frustum", still.frustum, still.frustum);

    bool right = true;
    culling_options culling = options->culling;
    for (culling.mode = 0; culling.mode < DRAW_MODE_COUNT; culling.mode++)
        if (options->draw_modes >> culling.mode & 1)
            right &= measure_mode(context, painters, &still, culling);
    progress_end();
    still_view_destroy(&still);
    return right;
}
