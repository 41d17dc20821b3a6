/* The baseline that an engine would write for itself: a kernel for each phase, and a pyramid that
 * is built in one pass. It takes images of up to 4096x4096 pixels. */
#ifndef BENCH_HAND_FUSED_H
#define BENCH_HAND_FUSED_H

#include "bench/frames.h"

typedef struct {
    const frame_data *frame;
    GLuint kernels[PHASES], pyramid_kernel;
    GLuint atlas, tiles, history;
    screen atlas_size;
    phase_draws phases[PHASES];
    GLuint next_counts[PHASES];
} hand_fused;

/* The first call compiles the kernels. They keep the sizes of the latest call as uniforms. */
hand_fused hand_fused_create(bench *b, const frame_data *frame);
void hand_fused_destroy(hand_fused *state);

culler hand_fused_culler(hand_fused *state);

#endif
