// Reads the queue that bvh_branches.comp has filled, as an array with one item for each leaf.
#include "shaders/query/bvh.glsl"

#define item_count() ((max(queue_counter, QUEUE_BASE) - QUEUE_BASE) * FAN_OUT)

uint leaf_of(uint item)
{
    return (queue[item / FAN_OUT] & ~BRANCH_IS_OUTSIDE) * FAN_OUT + item % FAN_OUT;
}

uint object_of(uint leaf)
{
    return bounds[element_at(OBJECTS_BOUNDS_BINDING, leaf) + uint(BVH_NODE_INDEX_WORD)];
}

// Returns false if the item has no leaf, as the last branch may not be full.
bool test_queued_leaf(uint item, uint precision_level, out uint leaf, out uint reason)
{
    leaf = leaf_of(item);
    reason = HIZ_REASON_OUTSIDE;
    bool exists = leaf < OBJECT_COUNT;
    if (exists && queue[item / FAN_OUT] < BRANCH_IS_OUTSIDE)
        reason = test_node(leaf, precision_level);
    return exists;
}
