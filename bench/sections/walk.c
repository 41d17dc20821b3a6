#include "tools/walk.h"
#include "bench/workload.h"

static void measure(bench *b, workload *w)
{
    report *r = &b->report;
    const walk_options options = {.frames = b->scale.walk_frames, .pass = PASS_SHADED};
    const frame_findings walked =
        walk_run(b->context, (scene_renderers){.objects = &w->painter}, &w->target, options);
    const frame_cost all = walked.reference, culled = walked.culled;
    char text[FAULT_TEXT_BYTES];
    const bool correct = report_check(r, frame_is_faultless(walked.faults), "%s",
                                      frame_describe_faults(walked.faults, text));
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
