/* A generated city on a square grid of streets. The ground is y = 0, and the streets' middles lie
 * at the multiples of CITY_PITCH in x and z, from 0 up. The same seed gives the same city. */
#ifndef TOOLS_CITY_H
#define TOOLS_CITY_H

#include "tools/scene.h"

#define CITY_PITCH 56.0F

/* Generates houses, trees, lamps, benches and cars on `blocks` x `blocks` blocks of about 70
 * objects each. The last view is above the roofs, and the others are at street level. */
enum { CITY_DEFAULT_BLOCKS = 7 };
scene city_generate(uint32_t blocks, uint64_t seed);

/* Generates the same city with instances of a few detailed meshes on its windows and trees. They
 * add about 300 objects and 250,000 triangles to a block. */
scene city_generate_detailed(uint32_t blocks, uint64_t seed);

/* Generates the same city as exactly `count` plain boxes, of 24 bytes each. Every window and wheel
 * is an object of its own. The scene has these two views: */
enum {
    CITY_OVERVIEW = 0, /* from above a corner: nearly all is in the frustum, and most is hidden */
    CITY_STREET = 1    /* from a crossing near the middle */
};
scene city_generate_boxes(uint32_t count, uint64_t seed);

#endif
