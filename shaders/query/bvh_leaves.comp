// Tests the leaves of the branches that bvh_branches.comp has queued. Each branch stands for
// FAN_OUT items, although the last one may have fewer leaves.
#include "shaders/query/workgroup_test.glsl"
#include "shaders/query/bvh.glsl"
#include "shaders/output/store.glsl"

uint leaf;
bool is_tested;

void start_item(uint item)
{
    uint branch = queue[item / FAN_OUT];
    leaf = (branch & ~BRANCH_IS_OUTSIDE) * FAN_OUT + item % FAN_OUT;
    is_tested = leaf < OBJECT_COUNT && branch < BRANCH_IS_OUTSIDE;
}

uint test_item(uint item, out projection projected)
{
    return is_tested ? test_object(leaf, PRECISION, projected) : HIZ_REASON_OUTSIDE;
}

void finish_item(uint item, uint reason)
{
    test_count += uint(is_tested);
    if (leaf < OBJECT_COUNT) {
        uint object = bounds[element_at(OBJECTS_BOUNDS_BINDING, leaf) + uint(BVH_NODE_INDEX_WORD)];
        store_result(object, pack_reason(reason, VIEW));
    }
}

void main()
{
    test_items((max(queue_counter, QUEUE_BASE) - QUEUE_BASE) * FAN_OUT);
    report_tests();
}
