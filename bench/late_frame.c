#include "bench/late_frame.h"

#include "tools/require.h"

late_frame late_frame_create(bench *b, const workload *w, float camera_travel)
{
    late_frame frame = {.context = b->context,
                        .pyramid = bench_pyramid(b, b->context, w->size, (hiz_pyramid_desc){0}),
                        .camera_travel = camera_travel,
                        .calls = {.painter = &w->painter}};
    require_hiz(b->context, hiz_readback_create(b->context, 0, &frame.ring));
    return frame;
}

void late_frame_destroy(late_frame *frame)
{
    draw_calls_destroy(&frame->calls);
    hiz_readback_destroy(frame->ring);
    hiz_pyramid_destroy(frame->pyramid);
}

void late_frame_cut(late_frame *frame)
{
    require_hiz(frame->context, hiz_readback_drop(frame->ring));
    frame->outstanding = 0;
}

static void query_every_object(late_frame *frame, const workload *w)
{
    const hiz_objects *objects = HIZ_DESC(
        hiz_objects, .count = w->count, .bounds = HIZ_DESC(hiz_array, .buffer = w->painter.bounds));
    const hiz_query_desc *query =
        HIZ_DESC(hiz_query_desc, .objects = objects,
                 .outputs = HIZ_DESC(hiz_outputs, .readback = frame->ring),
                 .flags = frame->camera_travel > 0 ? HIZ_QUERY_LATE : 0,
                 .camera_travel = frame->camera_travel);
    require_hiz(frame->context, bench_rebuild(frame->pyramid, w->target.depth, &w->matrix));
    require_hiz(frame->context, hiz_query_aabbs(frame->pyramid, query));
    frame->outstanding++;
}

void late_frame_render(late_frame *frame, const workload *w)
{
    /* An engine would poll. Collecting at a fixed age gives the same draws on every machine. */
    hiz_ticket ticket = {.struct_size = sizeof ticket};
    if (frame->outstanding == FRAMES_LATE) {
        require_hiz(frame->context, hiz_readback_wait(frame->ring, UINT64_MAX, &ticket));
        frame->outstanding--;
    }
    draw_calls *calls = &frame->calls;
    draw_calls_begin(calls, &w->target, PASS_SHADED, w->matrix);
    for (uint32_t i = 0; i < calls->count; i++)
        if (!ticket.results || ticket.results[calls->in_frustum[i]])
            draw_calls_draw(calls, calls->in_frustum[i]);
    query_every_object(frame, w);
}
