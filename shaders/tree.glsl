// A query's pass over one level of a hierarchy: it tests the runs of siblings in this level's
// list, and lists for the next pass the children of the nodes that may be visible.
#include "objects.glsl"
#include "verdicts.glsl"

// Marks a listed run whose parent is outside. It takes that reason without a test.
#define RUN_IS_OUTSIDE 0x80000000u

layout(std430, binding = TREE_QUEUE) buffer queue_block { uint queue[]; };

shared uint opened[QUERY_BOXES_PER_THREAD * GROUP_SIZE];
shared uint opened_count, opened_at, tests_made;

uint run_count()
{
    return queue[TREE_HEADER(job_int(QUERY_TREE_LEVEL)) + TREE_HEADER_RUNS];
}

uint listed_run(uint run)
{
    return queue[job_word(QUERY_TREE_LIST) + run];
}

void start_level()
{
    opened_count = 0u;
    tests_made = 0u;
}

void settle(uint node, uint reason)
{
    if (!job_flag(QUERY_TREE_LEVEL))
        store_verdict(bounds[element_at(OBJECTS_BOUNDS, node) + uint(TREE_NODE_INDEX)], reason);
    else if (reason == HIZ_REASON_VISIBLE)
        opened[atomicAdd(opened_count, 1u)] = node;
    else if (reason == HIZ_REASON_OUTSIDE && job_flag(QUERY_TREE_LISTS_OUTSIDE))
        opened[atomicAdd(opened_count, 1u)] = node | RUN_IS_OUTSIDE;
}

void finish_level(uint tests)
{
    if (tests > 0u)
        atomicAdd(tests_made, tests);
    synchronize();
    if (THREAD == 0u) {
        atomicAdd(queue[TREE_TESTS], tests_made);
        if (opened_count > 0u) {
            int header = TREE_HEADER(job_int(QUERY_TREE_LEVEL) - 1);
            opened_at = atomicAdd(queue[header + TREE_HEADER_RUNS], opened_count);
            uint runs = opened_at + opened_count;
            uint most_per_group = uint(QUERY_BOXES_PER_THREAD * GROUP_SIZE) >> TREE_FAN_SHIFT;
            uint fewest_groups = (runs + most_per_group - 1u) / most_per_group;
            atomicMax(queue[header], max(min(runs, QUERY_BUSY_GROUPS), fewest_groups));
        }
    }
    synchronize();
    for (uint i = THREAD; i < opened_count; i += THREADS)
        queue[job_word(QUERY_TREE_NEXT_LIST) + opened_at + i] = opened[i];
}
