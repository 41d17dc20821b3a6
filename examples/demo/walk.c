#include "tools/walk.h"
#include "examples/demo/demo.h"

#include <inttypes.h>
#include <stdio.h>

static void print_cost(const char *name, walk_cost cost)
{
    printf("%-10s %10.0f %12.0f %10.3f\n", name, cost.objects, cost.triangles, cost.milliseconds);
}

bool run_walk(hiz_context *context, renderer *painter, const render_target *target,
              const demo_options *options)
{
    const walk_options walk = {options->walk_frames, options->kind, options->precision,
                               PASS_SHADED};
    const walk_report report = walk_run(context, painter, target, walk);

    printf("%-10s %10s %12s %10s\n", "per frame", "objects", "triangles", "ms");
    print_cost("everything", report.everything);
    print_cost("culled", report.culled);
    printf("%u frames: %u differ from drawing everything, %" PRIu64 " objects drawn twice\n",
           walk.frames, report.wrong_frames, report.drawn_twice);
    return !report.wrong_frames && !report.drawn_twice;
}
