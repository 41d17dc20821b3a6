/* Draws as a scene graph does: frustum culling on the CPU, and a draw call for each object. */
#ifndef TOOLS_DRAW_CALLS_H
#define TOOLS_DRAW_CALLS_H

#include "tools/renderer.h"

/* Only `painter` needs to be set at first. The arrays are stb_ds arrays, for the latest frame. */
typedef struct {
    const renderer *painter;
    uint32_t *in_frustum; /* objects */
    aabb *boxes;          /* of those objects */
    uint32_t count;       /* of both */
    uint32_t *drawn;      /* the object of each call */
} draw_calls;

void draw_calls_destroy(draw_calls *calls);

/* Clears the target, begins the pass, and finds the objects in the frustum. */
void draw_calls_begin(draw_calls *calls, const render_target *target, render_pass pass,
                      mat4s world_to_clip);
void draw_calls_draw(draw_calls *calls, uint32_t object);

#endif
