// Tests a hierarchy's roots, then the branches of those that may be visible, and lists the leaves
// that are left to test.
#include "jobs.h"

layout(local_size_x = GROUP_SIZE) in;

#include "tree.glsl"
#include "verdicts.glsl"

#define GROUP_ROOTS (THREADS / FAN)
#define BRANCH_COUNT job_word(JOB_COUNT) // the roots come after them

shared uint root_reasons[GROUP_ROOTS];

void list_run(uint run)
{
    if (queue[TREE_RUN_COUNT] < BASE)
        atomicMax(queue[TREE_RUN_COUNT], BASE);
    queue[uint(TREE_RUNS) + atomicAdd(queue[TREE_RUN_COUNT], 1u) - BASE] = run;
}

void test_share(uint share)
{
    uint root = share * GROUP_ROOTS + THREAD, branch = share * THREADS + THREAD;
    if (THREAD < GROUP_ROOTS && root * FAN < BRANCH_COUNT)
        root_reasons[THREAD] = look_at_node(BRANCH_COUNT + root, HIZ_PRECISION_FAST);
    synchronize();
    uint reason = branch < BRANCH_COUNT ? root_reasons[THREAD / FAN] : HIZ_REASON_NONE;
    if (reason == HIZ_REASON_VISIBLE)
        reason = look_at_node(branch, HIZ_PRECISION_FAST);
    if (reason == HIZ_REASON_VISIBLE)
        list_run(branch);
    else if (reason == HIZ_REASON_OUTSIDE && job_flag(QUERY_TREE_LISTS_OUTSIDE))
        list_run(branch | RUN_IS_OUTSIDE);
}

// Objects that are never listed stay occluded.
void fill_results()
{
    for (uint object = gl_GlobalInvocationID.x; object < job_word(QUERY_TREE_FILL);
         object += gl_NumWorkGroups.x * THREADS)
        verdicts[element_at(0, object)] = HIZ_REASON_OCCLUDED * job_word(STORE_REASON_SCALE);
}

void main()
{
    uint spacing = job_word(QUERY_TREE_TEST_SPACING), share = gl_WorkGroupID.x / spacing;
    if (gl_WorkGroupID.x % spacing == 0u && share * THREADS < BRANCH_COUNT)
        test_share(share);
    fill_results();
    report_tests();
}
