#include "bench/occlusion_query_frame.h"

#include "tools/memory.h"
#include "tools/oracle.h"

occlusion_query_frame occlusion_query_frame_create(workload *w)
{
    return (occlusion_query_frame){.boxes = raster_create(w),
                                   .calls = {.painter = &w->painter},
                                   .last_visible = allocate(w->count, sizeof(uint32_t))};
}

void occlusion_query_frame_destroy(occlusion_query_frame *frame)
{
    free(frame->last_visible);
    draw_calls_destroy(&frame->calls);
    raster_destroy(&frame->boxes);
}

void occlusion_query_frame_render(occlusion_query_frame *frame)
{
    const workload *w = frame->boxes.boxes;
    draw_calls *calls = &frame->calls;
    const uint32_t previous = frame->number++;
    draw_calls_begin(calls, &w->target, PASS_SHADED, w->matrix);
    for (uint32_t i = 0; i < calls->count; i++)
        if (frame->last_visible[calls->in_frustum[i]] == previous)
            draw_calls_draw(calls, calls->in_frustum[i]);

    /* Every query is issued before any is read, so the GPU never idles between two of them. */
    raster_issue_queries(&frame->boxes, calls->in_frustum, calls->count);
    renderer_begin(&w->painter, &w->target, PASS_SHADED, w->matrix);
    for (uint32_t i = 0; i < calls->count; i++) {
        const uint32_t object = calls->in_frustum[i];
        GLuint passed = 0;
        glGetQueryObjectuiv(frame->boxes.queries[i], GL_QUERY_RESULT, &passed);
        if (!passed && !oracle_is_at_eye(calls->boxes[i], w->view))
            continue;
        if (frame->last_visible[object] != previous)
            draw_calls_draw(calls, object);
        frame->last_visible[object] = frame->number;
    }
}
