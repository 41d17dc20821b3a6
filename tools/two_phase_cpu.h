/* Draws a scene with two-phase occlusion culling and a draw call for each object. */
#ifndef TOOLS_TWO_PHASE_CPU_H
#define TOOLS_TWO_PHASE_CPU_H

#include "tools/draw_calls.h"

typedef struct {
    hiz_context *context;
    hiz_pyramid *pyramid;
    uint32_t precision;
    draw_calls calls;
    uint32_t frame;
    uint32_t *last_visible; /* the last such frame of each object; all count for frame 0 */
} two_phase_cpu;

two_phase_cpu two_phase_cpu_create(hiz_context *context, const renderer *painter, uint32_t kind,
                                   uint32_t precision);
void two_phase_cpu_destroy(two_phase_cpu *culler);

/* Clears the target, which may change size between frames, and draws what can be seen. */
void two_phase_cpu_render(two_phase_cpu *culler, const render_target *target, render_pass pass,
                          mat4s world_to_clip);

#endif
