/* Draws a scene with two-phase occlusion culling and multi-draw-indirect. */
#ifndef TOOLS_TWO_PHASE_H
#define TOOLS_TWO_PHASE_H

#include "tools/renderer.h"

enum { REPLAY, QUERY, PHASES };

typedef struct {
    GLuint commands;
    GLuint count; /* 0 where the driver cannot draw a compacted list */
} phase_draws;

typedef struct {
    hiz_context *context;
    renderer *painter;
    hiz_pyramid *pyramid;
    hiz_history *history;
    uint32_t precision;
    phase_draws phases[PHASES]; /* the latest frame's replayed draws, then its new ones */
    GLuint reasons;             /* the caller may set a buffer here, to get each HIZ_REASON_* */
} two_phase;

two_phase two_phase_create(hiz_context *context, renderer *painter, uint32_t kind,
                           uint32_t precision);
void two_phase_destroy(two_phase *culler);

/* Clears the target, which may change size between frames, and draws what can be seen. */
void two_phase_render(two_phase *culler, const render_target *target, render_pass pass,
                      mat4s world_to_clip);

/* Other frames share these two steps. The pyramid is 1x1 until it is resized. */
hiz_pyramid *two_phase_pyramid(hiz_context *context, uint32_t kind, uint32_t precision);
void two_phase_rebuild(hiz_context *context, hiz_pyramid *pyramid, const render_target *target,
                       mat4s world_to_clip);

#endif
