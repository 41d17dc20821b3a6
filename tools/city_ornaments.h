/* The meshes that the detailed city places many times over. */
#ifndef TOOLS_CITY_ORNAMENTS_H
#define TOOLS_CITY_ORNAMENTS_H

#include "tools/scene.h"

/* The first three face along +z, with their origin on the wall, in the middle of a window's
 * sill. */
typedef enum {
    ORNAMENT_SHUTTERS,   /* a window's frame and its slatted shutters; white, to be tinted */
    ORNAMENT_FLOWER_BOX, /* a window's frame, with flowers below it */
    ORNAMENT_BALCONY,    /* a frame, and the railing and flowers of the balcony before it */
    ORNAMENT_FOLIAGE     /* around a crown of size 1 that stands on the origin; to be tinted */
} ornament;

/* The scene must have no meshes yet, so that each ornament is its mesh's index. */
void city_add_ornament_meshes(scene *world);

#endif
