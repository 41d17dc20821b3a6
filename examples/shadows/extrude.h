/* The triangles of shadow volumes, found on the CPU, for scenes whose vertices are in the world. */
#ifndef SHADOWS_EXTRUDE_H
#define SHADOWS_EXTRUDE_H

#include "tools/scene.h"

/* Each vertex of the scene has this many copies along its ray from the light: see volume.vert. */
enum { RINGS = 4 };

/* The city with an object for each closed mesh, such as each window of a house: small casters have
 * short intervals. */
scene split_into_parts(const scene *city);

/* For each index of closed meshes, the triangle across the edge that starts there. To be freed. */
uint32_t *find_neighbours(const scene *world);

/* Returns an stb_ds array of indices, each RINGS * vertex + ring, and fills in a command for each
 * object. `light` is a position, or with w = 0 a direction. */
uint32_t *extrude(const scene *world, const uint32_t *neighbours, vec4s light,
                  draw_command *commands);

#endif
