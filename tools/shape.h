/* Closed, convex meshes that fill a box, wound counter-clockwise from outside. */
#ifndef TOOLS_SHAPE_H
#define TOOLS_SHAPE_H

#include "tools/scene.h"

typedef enum { SHAPE_BOX, SHAPE_TAPERED, SHAPE_HIPPED, SHAPE_BALL } shape;

/* Appends vertices and indices for scene_end_object(). */
void shape_add(scene *world, shape kind, aabb box, uint32_t color);

#endif
