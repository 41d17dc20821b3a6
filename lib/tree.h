/* Sorts objects along a Morton curve and bounds each run of 32, level upon level. No GL. */
#ifndef HIZ_TREE_H
#define HIZ_TREE_H

#include "lib/objects.h"

/* Testing this many nodes takes less time than another pass would. */
enum { HIZ_MAX_ROOTS = 16384 };

/* A leaf keeps its object's shape. Other nodes are min and max. */
typedef struct {
    float first[3], second[3];
    uint32_t object;
} hiz_node;

/* The children of node i are run i of the level below. Level 0 is the leaves. */
typedef struct {
    uint32_t level_count;
    uint32_t counts[TREE_MAX_LEVELS];
    uint32_t starts[TREE_MAX_LEVELS + 1]; /* the last is the number of nodes */
} hiz_tree;

hiz_tree hiz_tree_plan(uint32_t object_count);

/* `bounds` is the objects' first element. False if memory runs out. */
bool hiz_tree_build(const hiz_tree *tree, const hiz_object_set *objects, const void *bounds,
                    hiz_node *nodes);

#endif
