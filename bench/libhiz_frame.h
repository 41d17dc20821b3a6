/* libhiz's two-phase frame, with default settings and compacted draw commands. */
#ifndef BENCH_LIBHIZ_FRAME_H
#define BENCH_LIBHIZ_FRAME_H

#include "bench/frames.h"

typedef struct {
    const frame_data *frame;
    hiz_context *context;
    hiz_pyramid *pyramid;
    hiz_history *history;
    uint32_t precision;
} libhiz_frame;

libhiz_frame libhiz_frame_create(bench *b, hiz_context *context, const frame_data *frame,
                                 uint32_t precision);
void libhiz_frame_destroy(libhiz_frame *state);

hiz_status libhiz_frame_warm_up(const libhiz_frame *state);

culler libhiz_frame_culler(libhiz_frame *state, const char *name);

#endif
