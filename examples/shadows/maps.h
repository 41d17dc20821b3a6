/* Shadow maps, drawn from every caster and from only those that a litmap keeps. */
#ifndef SHADOWS_MAPS_H
#define SHADOWS_MAPS_H

#include "examples/shadows/lit_scene.h"

enum { MAP_SIZE = 2048 };
/* The filter's radius and one more texel of the map, in texels of the litmap. */
#define MAP_PADDING ((1.5F + 1) * LITMAP_SIZE / MAP_SIZE)

typedef struct {
    GLuint texture, framebuffer;
    caster_list casters;
} maps;

maps maps_create(lit_scene *s);
void maps_destroy(maps *m);

/* Lights the lit_scene both ways and counts the casters in each of the light's views. The culled
 * picture stays in the target. */
void maps_compare(const maps *m, lit_scene *s, counters *casters);

#endif
