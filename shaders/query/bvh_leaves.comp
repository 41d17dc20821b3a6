// Tests the leaves of a BVH's queued branches in constant time. For TIGHT, tight.comp does instead.
layout(local_size_x = WORKGROUP_SIZE) in;

#include "shaders/query/leaf_queue.glsl"
#include "shaders/query/interleave.glsl"
#include "shaders/output/store.glsl"

void main()
{
    uint items = item_count(), leaf, reason;
    for (uint item = FIRST_ITEM; item < items; item += ITEM_STEP)
        if (test_queued_leaf(item, PRECISION, leaf, reason))
            store_result(object_of(leaf), reason);
    report_tests();
}
