// What the two passes over a BVH share: the queue of branches whose leaves are still to be tested.
#include "shaders/query/object_test.glsl"

// Each traversal counts its entries from a base above all earlier counts. So none has to zero the
// counter, and none depends on an earlier one that the driver may have dropped.
layout(std430, binding = BVH_QUEUE_BINDING) buffer queue_block {
    uint queue_counter;
    uint queue[];
};
layout(std430, binding = BVH_TEST_COUNT_BINDING) buffer tests_block { uint tests[]; };

#define FAN_OUT (1u << BVH_LOG2_FAN_OUT)
#define QUEUE_BASE parameters.bvh.queue_base
// Marks a queued branch that is outside the frustum. Its leaves take that reason without a test.
#define BRANCH_IS_OUTSIDE 0x80000000u

uint test_count = 0u;

void report_tests()
{
    if (test_count > 0u && parameters.bvh.counts_tests)
        atomicAdd(tests[element_at(BVH_TEST_COUNT_BINDING, 0u)], test_count);
}
