/* A frame of draw calls that uses the results of an earlier frame, so it never waits for its own.
 */
#ifndef BENCH_LATE_FRAME_H
#define BENCH_LATE_FRAME_H

#include "bench/workload.h"
#include "tools/draw_calls.h"

enum { FRAMES_LATE = 2 };

typedef struct {
    hiz_context *context;
    hiz_pyramid *pyramid;
    hiz_readback *ring;
    uint32_t outstanding; /* tickets */
    float camera_travel;  /* with HIZ_QUERY_LATE; 0 for a plain query */
    draw_calls calls;
} late_frame;

late_frame late_frame_create(bench *b, const workload *w, float camera_travel);
void late_frame_destroy(late_frame *frame);

/* After a camera cut, frames draw all of the frustum until new results arrive. */
void late_frame_cut(late_frame *frame);

/* Draws the workload's view into its target. */
void late_frame_render(late_frame *frame, const workload *w);

#endif
