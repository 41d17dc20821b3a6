// Tests a BVH's roots, then the branches of those that may be visible, and queues the branches
// whose leaves are left to test. It also presets every result.
layout(local_size_x = WORKGROUP_SIZE) in;

#include "shaders/query/bvh.glsl"
#include "shaders/output/store.glsl"

#define WORKGROUP_ROOTS (THREADS / FAN_OUT)
#define BRANCH_COUNT OBJECT_COUNT // the roots come after the branches

shared uint root_reasons[WORKGROUP_ROOTS];

uint test_node(uint node)
{
    projection projected;
    test_count++;
    return test_object(node, HIZ_PRECISION_FAST, projected);
}

void enqueue(uint branch)
{
    if (queue_counter < QUEUE_BASE)
        atomicMax(queue_counter, QUEUE_BASE);
    queue[atomicAdd(queue_counter, 1u) - QUEUE_BASE] = branch;
}

// A batch has one branch for each thread.
void test_batch(uint batch)
{
    uint root = batch * WORKGROUP_ROOTS + THREAD, branch = batch * THREADS + THREAD;
    if (THREAD < WORKGROUP_ROOTS && root * FAN_OUT < BRANCH_COUNT)
        root_reasons[THREAD] = test_node(BRANCH_COUNT + root);
    synchronize();
    uint reason = branch < BRANCH_COUNT ? root_reasons[THREAD / FAN_OUT] : HIZ_REASON_NONE;
    if (reason == HIZ_REASON_VISIBLE)
        reason = test_node(branch);
    if (reason == HIZ_REASON_VISIBLE)
        enqueue(branch);
    else if (reason == HIZ_REASON_OUTSIDE && parameters.bvh.queues_outside)
        enqueue(branch | BRANCH_IS_OUTSIDE);
}

// The objects of a branch that is never queued keep this result.
void preset_results()
{
    uint occluded = word_to_store(pack_reason(HIZ_REASON_OCCLUDED, 0u));
    for (uint object = gl_GlobalInvocationID.x; object < parameters.bvh.preset_count;
         object += gl_NumWorkGroups.x * THREADS)
        results[element_at(STORE_BINDING, object)] = occluded;
}

void main()
{
    uint spacing = parameters.bvh.test_spacing, batch = gl_WorkGroupID.x / spacing;
    if (gl_WorkGroupID.x % spacing == 0u && batch * THREADS < BRANCH_COUNT)
        test_batch(batch);
    preset_results();
    report_tests();
}
