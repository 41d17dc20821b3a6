/* Builds a bounding volume hierarchy (BVH) on the CPU. Objects are sorted along a Morton curve.
 * Each 32 of them are the leaves of a branch, and each 32 branches have a root. */
#ifndef HIZ_BVH_H
#define HIZ_BVH_H

#include "lib/query/objects.h"

/* A fourth level would save nothing: a query writes 1,024 results for each root that it tests. */
enum { HIZ_LEAVES, HIZ_BRANCHES, HIZ_ROOTS, HIZ_BVH_LEVELS };

/* A leaf keeps its object's shape. Other nodes are min and max. */
typedef struct {
    float first[3], second[3];
    uint32_t object;
} hiz_node;

/* The children of node i are the 32 nodes from 32 * i on, in the level below. */
typedef struct {
    uint32_t counts[HIZ_BVH_LEVELS];
    uint32_t starts[HIZ_BVH_LEVELS + 1]; /* the last is the number of nodes */
} hiz_bvh;

hiz_bvh hiz_bvh_plan(uint32_t object_count);

/* `bounds` is the objects' first element. False if memory runs out. */
bool hiz_bvh_build(const hiz_bvh *bvh, const hiz_object_set *objects, const void *bounds,
                   hiz_node *nodes);

#endif
