// What the two passes over a hierarchy share: the queue in which one lists runs of leaves for the
// other.
#include "query.glsl"

layout(std430, binding = TREE_QUEUE) buffer queue_block { uint queue[]; };
layout(std430, binding = TREE_TEST_COUNT) buffer tests_block { uint tests[]; };

#define FAN (1u << TREE_FAN_SHIFT)
#define BASE job_word(QUERY_TREE_BASE)
// Marks a listed run whose branch is outside. Its leaves take that reason without a test.
#define RUN_IS_OUTSIDE 0x80000000u

uint test_count = 0u;

uint look_at_node(uint node, uint precision_level)
{
    test_count++;
    return look_at(node, precision_level);
}

void report_tests()
{
    if (test_count > 0u && job_flag(QUERY_TREE_COUNTS_TESTS))
        atomicAdd(tests[element_at(TREE_TEST_COUNT, 0u)], test_count);
}
