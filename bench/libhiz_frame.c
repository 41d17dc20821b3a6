#include "bench/libhiz_frame.h"

#include "bench/instances.h"

libhiz_frame libhiz_frame_create(bench *b, hiz_context *context, const frame_data *frame,
                                 uint32_t precision)
{
    libhiz_frame state = {frame, context, .precision = precision};
    state.pyramid = bench_pyramid(b, context, frame->boxes->size, (hiz_pyramid_desc){0});
    bench_succeeded(b, context, hiz_history_create(context, &state.history));
    return state;
}

void libhiz_frame_destroy(libhiz_frame *state)
{
    hiz_history_destroy(state->history);
    hiz_pyramid_destroy(state->pyramid);
}

/* Describes a phase, and passes that to `call`. */
static hiz_status with_phase(const libhiz_frame *state, int phase, uint32_t turn,
                             hiz_status (*call)(const libhiz_frame *, const hiz_query_desc *))
{
    const frame_data *frame = state->frame;
    const uint32_t copy = turn % frame->copy_count;
    const hiz_draw_list *draws =
        HIZ_DESC(hiz_draw_list, .templates = HIZ_DESC(hiz_array, .buffer = frame->templates[copy]),
                 .commands = HIZ_DESC(hiz_array, .buffer = frame->phases[phase].commands),
                 .count = HIZ_DESC(hiz_array, .buffer = frame->phases[phase].count),
                 .command_bytes = sizeof(draw_command));
    objects_desc instances;
    const hiz_objects *objects =
        instances_describe(&instances, frame->instances[copy], frame->boxes->count);
    return call(state, HIZ_DESC(hiz_query_desc, .precision = state->precision, .objects = objects,
                                .outputs = HIZ_DESC(hiz_outputs, .draws = draws),
                                .history = state->history));
}

static hiz_status call_warm_up(const libhiz_frame *state, const hiz_query_desc *query)
{
    const hiz_depth_source *source = HIZ_DESC(hiz_depth_source, .name = state->frame->depths[0]);
    return hiz_pyramid_warm_up(state->pyramid,
                               HIZ_DESC(hiz_rebuild_desc, .source = source,
                                        .world_to_clip = state->frame->boxes->matrix.raw[0]),
                               query);
}

static hiz_status call_replay(const libhiz_frame *state, const hiz_query_desc *query)
{
    return hiz_history_replay(state->history, query);
}

static hiz_status call_query(const libhiz_frame *state, const hiz_query_desc *query)
{
    return hiz_query_aabbs(state->pyramid, query);
}

hiz_status libhiz_frame_warm_up(const libhiz_frame *state)
{
    return with_phase(state, QUERY, 0, call_warm_up);
}

static hiz_status run_replay(void *state, uint32_t turn)
{
    return with_phase(state, REPLAY, turn, call_replay);
}

static hiz_status run_rebuild(void *data, uint32_t turn)
{
    const libhiz_frame *state = data;
    const frame_data *frame = state->frame;
    return bench_rebuild(state->pyramid, frame->depths[turn % frame->depth_count],
                         &frame->boxes->matrix);
}

static hiz_status run_query(void *state, uint32_t turn)
{
    return with_phase(state, QUERY, turn, call_query);
}

static bool check_levels(bench *b, const void *data, image depth)
{
    const libhiz_frame *state = data;
    return check_pyramid(b, state->context, state->pyramid, depth);
}

culler libhiz_frame_culler(libhiz_frame *state, const char *name)
{
    return (culler){.name = name,
                    .frame = state->frame,
                    .phases = state->frame->phases,
                    .context = state->context,
                    .state = state,
                    .steps = {run_replay, run_rebuild, run_query},
                    .check_levels = check_levels};
}
