/* A hierarchy's storage: a BVH on the GPU. */
#ifndef HIZ_HIERARCHY_H
#define HIZ_HIERARCHY_H

#include "lib/query/bvh.h"

struct hiz_hierarchy {
    hiz_context *context;
    hiz_bvh bvh;
    uint32_t shape;
    hiz_buffer nodes, queue;
    uint32_t traversals; /* since the queue's counter was zeroed */
};

hiz_status hiz_hierarchy_leaves(hiz_context *context, const hiz_hierarchy *hierarchy,
                                hiz_object_set *leaves);
/* The nodes of the levels from `first` to `last`. */
hiz_buffer_view hiz_hierarchy_nodes(const hiz_hierarchy *hierarchy, uint32_t first, uint32_t last);
/* As bvh.glsl declares it. */
hiz_buffer_view hiz_hierarchy_queue(const hiz_hierarchy *hierarchy);

#endif
