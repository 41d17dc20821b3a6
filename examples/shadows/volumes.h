/* Stencil shadow volumes of closed meshes: plain, and culled and clamped by a litmap. */
#ifndef SHADOWS_VOLUMES_H
#define SHADOWS_VOLUMES_H

#include "examples/shadows/lit_scene.h"

typedef struct {
    scene parts;
    caster_list casters;
    uint32_t *neighbours; /* for each index: the triangle across the edge that starts there */
    GLuint program, vertex_array, vertices, indices, query;
} volumes;

volumes volumes_create(const scene *city);
void volumes_destroy(volumes *v);

/* Lights the scene with plain and with clamped volumes, and counts the fragments of each. The
 * clamped picture stays in the target. */
void volumes_compare(const volumes *v, lit_scene *s, counters *fragments);

#endif
