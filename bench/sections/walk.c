#include "tools/walk.h"
#include "bench/workload.h"

static void measure(bench *b, workload *w)
{
    report *r = &b->report;
    const walk_options options = {.frames = b->scale.walk_frames, .pass = PASS_SHADED};
    const walk_report walked = walk_run(b->context, &w->painter, &w->target, options);
    const walk_cost all = walked.everything, culled = walked.culled;
    const bool correct =
        report_check(r, !walked.wrong_frames, "%u frames differ from drawing everything",
                     walked.wrong_frames) &&
        report_check(r, !walked.drawn_twice, "%.0f objects were drawn twice",
                     (double)walked.drawn_twice);
    const figure time = {culled.milliseconds, .wrong = !correct};
    REPORT(r, "drawing everything", CELL(exactly(all.milliseconds), "ms"),
           CELL(exactly(all.triangles), "triangles"), CELL(exactly(all.objects), "objects"));
    REPORT(r, "two-phase culling", CELL(time, "ms"), CELL(exactly(culled.triangles), "triangles"),
           CELL(exactly(culled.objects), "objects"),
           CELL(ratio(exactly(all.milliseconds), time), "x the speed"));
}

static void run(bench *b)
{
    report_note("means of %u frames, each timed from an idle GPU", b->scale.walk_frames);
    for_each_scene(b, measure);
}

const section section_walk = {"walk", "whole frames with and without culling", .run = run};
