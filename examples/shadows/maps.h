/* Shadow maps, drawn from every caster and from only those that a litmap keeps. */
#ifndef SHADOWS_MAPS_H
#define SHADOWS_MAPS_H

#include "examples/shadows/lit_scene.h"

enum { MAP_SIZE = 2048 };
/* The padding is the filter's radius plus one shadow-map texel, converted to litmap texels. */
#define MAP_PADDING ((1.5F + 1) * LITMAP_SIZE / MAP_SIZE)

typedef struct {
    GLuint texture, framebuffer;
    caster_list casters;
} maps;

maps maps_create(lit_scene *s);
void maps_destroy(maps *m);

/* Lights the scene with and without culling, and counts the casters in each of the light's views.
 * The culled picture stays in the target. */
void maps_compare(const maps *m, lit_scene *s, counters *casters);

#endif
