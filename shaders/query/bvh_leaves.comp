// Tests the leaves of the branches that bvh_branches.comp has queued. Each branch stands for
// FAN_OUT items, although the last one may have fewer leaves.
#include "shaders/query/workgroup_test.glsl"
#include "shaders/query/bvh.glsl"
#include "shaders/output/store.glsl"

void test_item(uint item, uint item_count)
{
    uint branch = queue[min(item, item_count - 1u) / FAN_OUT];
    uint leaf = (branch & ~BRANCH_IS_OUTSIDE) * FAN_OUT + item % FAN_OUT;
    bool exists = item < item_count && leaf < OBJECT_COUNT;
    uint reason = test_together(leaf, exists && branch < BRANCH_IS_OUTSIDE);
    bool is_tested = reason != HIZ_REASON_NONE;
    test_count += uint(is_tested);
    if (exists) {
        uint object = bounds[element_at(OBJECTS_BOUNDS_BINDING, leaf) + uint(BVH_NODE_INDEX_WORD)];
        store_result(object, pack_reason(is_tested ? reason : HIZ_REASON_OUTSIDE, VIEW));
    }
}

// Only the GPU knows how long the queue is, so a workgroup may go round more than once.
void main()
{
    uint item_count = (max(queue_counter, QUEUE_BASE) - QUEUE_BASE) * FAN_OUT;
    uint first_run = gl_WorkGroupID.x << parameters.log2_run;
    uint items_per_turn = gl_NumWorkGroups.x * uint(QUERY_THREADS);
    for (uint turn_start = 0u; turn_start + first_run < item_count; turn_start += items_per_turn) {
        opaque_zero = turn_start >> 31;
        test_item(turn_start + interleaved_item(THREAD, parameters.log2_run), item_count);
        if (DESCENDS) {
            synchronize();
        }
    }
    report_tests();
}
