/* Sorts objects along a Morton curve and bounds each run of 32, then each run of those. No GL. */
#ifndef HIZ_TREE_H
#define HIZ_TREE_H

#include "lib/objects.h"

/* A fourth level would save nothing: a query writes 1,024 results for each root that it tests. */
enum { HIZ_LEAVES, HIZ_BRANCHES, HIZ_ROOTS, HIZ_TREE_LEVELS };

/* A leaf keeps its object's shape. Other nodes are min and max. */
typedef struct {
    float first[3], second[3];
    uint32_t object;
} hiz_node;

/* The children of node i are run i of the level below. */
typedef struct {
    uint32_t counts[HIZ_TREE_LEVELS];
    uint32_t starts[HIZ_TREE_LEVELS + 1]; /* the last is the number of nodes */
} hiz_tree;

hiz_tree hiz_tree_plan(uint32_t object_count);

/* `bounds` is the objects' first element. False if memory runs out. */
bool hiz_tree_build(const hiz_tree *tree, const hiz_object_set *objects, const void *bounds,
                    hiz_node *nodes);

#endif
