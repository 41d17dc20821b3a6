/* The frame of tools/two_phase_cpu.c, with a hardware occlusion query for each box in the frustum
 * in place of libhiz. */
#ifndef BENCH_OCCLUSION_QUERY_FRAME_H
#define BENCH_OCCLUSION_QUERY_FRAME_H

#include "bench/raster.h"
#include "tools/draw_calls.h"

typedef struct {
    rasteriser boxes;
    draw_calls calls;
    uint32_t number;
    uint32_t *last_visible; /* for each object, the number of the last frame in which it was */
} occlusion_query_frame;

occlusion_query_frame occlusion_query_frame_create(workload *w);
void occlusion_query_frame_destroy(occlusion_query_frame *frame);

/* Draws the workload's view into its target. */
void occlusion_query_frame_render(occlusion_query_frame *frame);

#endif
