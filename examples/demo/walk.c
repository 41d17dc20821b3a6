#include "tools/walk.h"
#include "examples/demo/demo.h"

#include <inttypes.h>
#include <stdio.h>

static void print_cost(const char *name, frame_cost cost)
{
    printf("%-10s %10.0f %12.0f %10.3f\n", name, cost.objects, cost.triangles, cost.milliseconds);
}

bool run_walk(hiz_context *context, scene_renderers painters, const render_target *target,
              const demo_options *options)
{
    const walk_options walk = {options->walk_frames, options->culling, PASS_SHADED};
    const frame_findings found = walk_run(context, painters, target, walk);

    printf("%-10s %10s %12s %10s\n", "per frame", "objects", "triangles", "ms");
    print_cost("everything", found.reference);
    print_cost("culled", found.culled);
    printf("%u frames: %" PRIu64 " differ from drawing everything, %" PRIu64
           " objects drawn twice\n",
           walk.frames, found.faults.wrong_frames, found.faults.drawn_twice);
    char text[FAULT_TEXT_BYTES];
    if (walk.culling.mode == DRAW_CPU)
        printf("cpu: %.0f draw calls in a mean frame\n", found.culled.objects);
    if (draw_mode_is_instanced(walk.culling.mode))
        printf("%s: %s\n", draw_mode_name(walk.culling.mode),
               frame_describe_batch_faults(found.faults, text));
    if (walk.culling.threshold > 0)
        printf("ties at the threshold, where the reference took libhiz's level: %" PRIu64 "\n",
               found.ties);
    return frame_is_faultless(found.faults);
}
