#include "bench/instanced_frame.h"

#include "bench/dispatches.h"
#include "bench/gl_usage.h"
#include "bench/measure.h"
#include "tools/require.h"

instanced_frame instanced_frame_create(instance_renderer *painter, culling_options options)
{
    hiz_context *context = require_hiz_context(dispatches_get_proc_address);
    return (instanced_frame){
        context, scene_culler_create(context, (scene_renderers){.instances = painter}, options)};
}

double instanced_frame_destroy(instanced_frame *frame)
{
    /* libhiz's handles go first, so that the difference leaves out the host's buffers. */
    two_phase_instances *culler = &frame->culler.instances;
    const double before = gl_usage_measure().buffer_megabytes;
    hiz_history_destroy(culler->history);
    hiz_pyramid_destroy(culler->pyramid);
    hiz_context_destroy(frame->context);
    culler->history = NULL;
    culler->pyramid = NULL;
    const double held = before - gl_usage_measure().buffer_megabytes;
    scene_culler_destroy(&frame->culler);
    return held;
}

typedef struct {
    const two_phase_instances *culler;
    const render_target *target;
    mat4s world_to_clip;
    int step; /* FRAME_GPU for all three */
} timed_steps;

static hiz_status run_steps(const void *data, uint32_t turn)
{
    (void)turn;
    const timed_steps *steps = data;
    const two_phase_instances *culler = steps->culler;
    const bool all = steps->step == FRAME_GPU;
    if (all || steps->step == FRAME_REPLAY)
        two_phase_instances_cull(culler, REPLAY);
    if (all || steps->step == FRAME_REBUILD)
        two_phase_rebuild(culler->context, culler->pyramid, steps->target, steps->world_to_clip);
    if (all || steps->step == FRAME_QUERY)
        two_phase_instances_cull(culler, QUERY);
    return HIZ_OK;
}

void instanced_frame_measure(bench *b, instanced_frame *frame, const still_view *still,
                             figure figures[FRAME_FIGURES])
{
    const render_target *target = still->target;
    timed_steps steps = {&frame->culler.instances, target,
                         camera_matrix(still->view, target->width, target->height), FRAME_GPU};

    /* Culling against the finished depth first spares the draws of a camera cut. */
    two_phase_instances_look(&frame->culler.instances, target, still->view);
    run_steps(&steps, 0);

    frame_faults faults = {0};
    const frame_cost cost = still_view_cull(still, &frame->culler, &faults);
    char text[FAULT_TEXT_BYTES];
    const bool correct = report_check(&b->report, frame_is_faultless(faults), "by %s: %s",
                                      draw_mode_name(frame->culler.options.mode),
                                      frame_describe_faults(faults, text));
    figures[FRAME_TRIANGLES] = exactly(cost.triangles);
    figures[FRAME_MILLISECONDS] = (figure){cost.milliseconds, .wrong = !correct};

    const uint64_t before = dispatches_so_far();
    run_steps(&steps, 0);
    figures[FRAME_DISPATCHES] = exactly((double)(dispatches_so_far() - before));
    for (; steps.step <= FRAME_QUERY; steps.step++)
        figures[steps.step] = measure_gpu(b, (timed_call){run_steps, &steps}, correct);
}
