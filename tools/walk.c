#include "tools/walk.h"

#include "tools/gpu.h"
#include "tools/progress.h"

#include <stdlib.h>

static void walk_frame(scene_culler *culler, const render_target *target, render_pass pass,
                       camera view, frame_findings *findings)
{
    const gpu_timer timer = gpu_timer_start();
    scene_culler_render(culler, target, pass, view);
    findings->culled.milliseconds += gpu_timer_stop(timer);
    float *depth = target_read_depth(target);
    scene_culler_audit(culler, &findings->culled, &findings->faults);

    frame_render_reference(culler, target, pass, view, findings);
    frame_compare_depth(target, depth, &findings->faults);
    free(depth);
}

static frame_cost mean(frame_cost sum, uint32_t frames)
{
    return (frame_cost){sum.objects / frames, sum.triangles / frames, sum.milliseconds / frames};
}

frame_findings walk_run(hiz_context *context, scene_renderers painters, const render_target *target,
                        walk_options options)
{
    const scene *world = painters.objects->world;
    scene_culler culler = scene_culler_create(context, painters, options.culling);
    scene_culler_set_audited(&culler, true);
    progress_begin("walking", options.frames);

    /* An extra frame compiles the shaders, so only its faults are counted. */
    frame_findings first = {0};
    walk_frame(&culler, target, options.pass, world->views[0], &first);

    frame_findings findings = {.faults = first.faults};
    for (uint32_t frame = 0; frame < options.frames; frame++) {
        const camera view = camera_on_walk(world->views, world->view_count, frame, options.frames);
        walk_frame(&culler, target, options.pass, view, &findings);
        progress_advance();
    }
    progress_end();
    scene_culler_destroy(&culler);
    findings.reference = mean(findings.reference, options.frames);
    findings.culled = mean(findings.culled, options.frames);
    return findings;
}
