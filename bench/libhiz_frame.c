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

static hiz_status run_phase(const libhiz_frame *state, int phase, uint32_t turn)
{
    const frame_data *frame = state->frame;
    const uint32_t copy = turn % frame->copy_count;
    const hiz_draw_list *draws =
        HIZ_DESC(hiz_draw_list, .templates = HIZ_DESC(hiz_array, .buffer = frame->templates[copy]),
                 .commands = HIZ_DESC(hiz_array, .buffer = frame->phases[phase].commands),
                 .count = HIZ_DESC(hiz_array, .buffer = frame->phases[phase].count),
                 .command_bytes = sizeof(draw_command));
    instances_desc instances;
    const hiz_query_desc *query = HIZ_DESC(
        hiz_query_desc, .precision = state->precision,
        .objects = instances_describe(&instances, frame->instances[copy], frame->boxes->count),
        .outputs = HIZ_DESC(hiz_outputs, .draws = draws), .history = state->history);
    return phase == REPLAY ? hiz_history_replay(state->history, query)
                           : hiz_query_aabbs(state->pyramid, query);
}

static hiz_status run_replay(const void *state, uint32_t turn)
{
    return run_phase(state, REPLAY, turn);
}

static hiz_status run_rebuild(const void *data, uint32_t turn)
{
    const libhiz_frame *state = data;
    const frame_data *frame = state->frame;
    return bench_rebuild(state->pyramid, frame->depths[turn % frame->depth_count],
                         &frame->boxes->matrix);
}

static hiz_status run_query(const void *state, uint32_t turn)
{
    return run_phase(state, QUERY, turn);
}

culler libhiz_frame_culler(const libhiz_frame *state, const char *name)
{
    return (culler){name, state->frame, state->context, state, run_replay, run_rebuild, run_query};
}
