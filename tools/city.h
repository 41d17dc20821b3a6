/* A generated city on a square grid of streets. The ground is y = 0, and the streets' middles lie
 * at the multiples of CITY_PITCH in x and z, from 0 up. The same seed gives the same city. */
#ifndef TOOLS_CITY_H
#define TOOLS_CITY_H

#include "tools/scene.h"

#define CITY_PITCH 56.0F

/* Houses, trees, lamps, benches and cars on `blocks` x `blocks` blocks, each about 70 objects. The
 * views are at street level, but for the last, which is above the roofs. */
enum { CITY_DEFAULT_BLOCKS = 7 };
scene city_generate(uint32_t blocks, uint64_t seed);

/* The same city as a scene of exactly `count` boxes, in which every window and wheel is an object,
 * for 24 bytes each. Its views are these two: */
enum {
    CITY_OVERVIEW = 0, /* from above a corner: nearly all is in the frustum, and most is hidden */
    CITY_STREET = 1    /* from a crossing near the middle */
};
scene city_generate_boxes(uint32_t count, uint64_t seed);

#endif
