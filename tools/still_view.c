#include "tools/still_view.h"

#include "tools/cpu_batches.h"
#include "tools/gpu.h"

#include <stb_ds.h>
#include <stdlib.h>

/* The frame of a cut tests against little depth, and the next one replays all that it kept. */
enum { SETTLING_FRAMES = 2 };

static int by_time(const void *a, const void *b)
{
    const double difference = *(const double *)a - *(const double *)b;
    return (difference > 0) - (difference < 0);
}

static double time_frames(const still_view *still, void (*render)(const still_view *, void *),
                          void *data)
{
    double *times = NULL, total = 0;
    do {
        const double start = clock_when_idle();
        render(still, data);
        const double elapsed = clock_when_idle() - start;
        arrput(times, elapsed);
        total += elapsed;
    } while (arrlen(times) < still->least.frames || total < still->least.milliseconds);
    qsort(times, arrlenu(times), sizeof *times, by_time);
    const double median = times[arrlen(times) / 2];
    arrfree(times);
    return median;
}

typedef struct {
    const instance_renderer *painter;
    mat4s world_to_clip;
    cpu_batches batches;
} frustum_frame;

static void render_frustum(const still_view *still, void *data)
{
    const frustum_frame *frame = data;
    cpu_batches_render(&frame->batches, frame->painter, still->target, PASS_SHADED,
                       frame->world_to_clip);
}

still_view still_view_create(const instance_renderer *painter, const render_target *target,
                             camera view, sampling least)
{
    still_view still = {target, view, .least = least};
    const mat4s world_to_clip = camera_matrix(view, target->width, target->height);
    frustum_frame frame = {painter, world_to_clip, cpu_batches_in_frustum(painter, world_to_clip)};
    still.frustum = (frame_cost){frame.batches.instances, frame.batches.triangles,
                                 time_frames(&still, render_frustum, &frame)};
    still.depth = target_read_depth(target);
    batch_buffers_destroy(&frame.batches.buffers);
    return still;
}

void still_view_destroy(still_view *still)
{
    free(still->depth);
    *still = (still_view){0};
}

static void render_culled(const still_view *still, void *culler)
{
    scene_culler_render(culler, still->target, PASS_SHADED, still->view);
}

frame_cost still_view_cull(const still_view *still, scene_culler *culler, frame_faults *faults)
{
    for (int i = 0; i < SETTLING_FRAMES; i++)
        render_culled(still, culler);
    frame_findings findings = {.faults = *faults};
    findings.culled.milliseconds = time_frames(still, render_culled, culler);
    float *timed_depth = target_read_depth(still->target);

    /* The audit needs further outputs, so it gets a frame of its own. */
    scene_culler_set_audited(culler, true);
    render_culled(still, culler);
    scene_culler_audit(culler, &findings.culled, &findings.faults);
    if (culler->options.threshold > 0)
        frame_render_reference(culler, still->target, PASS_DEPTH, still->view, &findings);
    else
        frame_compare_depth(still->target, still->depth, &findings.faults);
    frame_compare_depth(still->target, timed_depth, &findings.faults);
    scene_culler_set_audited(culler, false);

    free(timed_depth);
    *faults = findings.faults;
    return findings.culled;
}
