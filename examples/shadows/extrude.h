/* Builds the triangles of shadow volumes on the CPU, for scenes whose vertices are in world
 * space. */
#ifndef SHADOWS_EXTRUDE_H
#define SHADOWS_EXTRUDE_H

#include "tools/scene.h"

/* Each vertex of the scene has this many copies along its ray from the light: see volume.vert. */
enum { RINGS = 4 };

/* Returns the city with an object for each closed mesh, such as each window of a house. Smaller
 * casters have shorter intervals, so clamping saves more. */
scene split_into_parts(const scene *city);

/* Returns, for each index, the triangle across the edge that starts there. The meshes must be
 * closed. Pass the array to free(). */
uint32_t *find_neighbours(const scene *world);

/* Returns an stb_ds array of indices, each RINGS * vertex + ring, and fills in a command for each
 * object. `light` is a position, or with w = 0 a direction. */
uint32_t *extrude(const scene *world, const uint32_t *neighbours, vec4s light,
                  draw_command *commands);

#endif
