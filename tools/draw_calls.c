#include "tools/draw_calls.h"

#include <stb_ds.h>

void draw_calls_destroy(draw_calls *calls)
{
    arrfree(calls->in_frustum);
    arrfree(calls->boxes);
    arrfree(calls->drawn);
}

static void cull_to_frustum(draw_calls *calls, mat4s world_to_clip)
{
    const scene *world = calls->painter->world;
    arrsetlen(calls->in_frustum, world->object_count);
    arrsetlen(calls->boxes, world->object_count);
    vec4s planes[6];
    glms_frustum_planes(world_to_clip, planes);
    calls->count = 0;
    for (uint32_t i = 0; i < world->object_count; i++) {
        if (aabb_meets_frustum(world->bounds[i], planes)) {
            calls->in_frustum[calls->count] = i;
            calls->boxes[calls->count++] = world->bounds[i];
        }
    }
}

void draw_calls_begin(draw_calls *calls, const render_target *target, render_pass pass,
                      mat4s world_to_clip)
{
    target_clear(target);
    renderer_begin(calls->painter, target, pass, world_to_clip);
    cull_to_frustum(calls, world_to_clip);
    if (calls->drawn)
        arrdeln(calls->drawn, 0, arrlenu(calls->drawn));
}

void draw_calls_draw(draw_calls *calls, uint32_t object)
{
    renderer_draw_object(calls->painter, object);
    arrput(calls->drawn, object);
}
