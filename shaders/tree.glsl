// A pass over one level of a hierarchy. It tests the runs of siblings that the pass before has
// listed, and lists for the next pass the children of the nodes that may be visible.
#include "query.glsl"
#include "runs.glsl"

layout(std430, binding = TREE_QUEUE) buffer queue_block { uint queue[]; };

#define LEVEL job_int(QUERY_TREE_LEVEL)
#define DEPTH job_word(QUERY_TREE_DEPTH)
#define FAN (1u << TREE_FAN_SHIFT)
// Marks a listed run whose parent is outside. It takes that reason without a test.
#define RUN_IS_OUTSIDE 0x80000000u
// Its nodes lie past the end of every level.
#define NO_RUN 0xffffffffu

uint test_count = 0u;

// The roots need no list, and theirs has a place for each of them. So they can reset the lengths of
// the other lists, and a query needs no pass for that. Returns the number of places in this pass.
uint begin_level()
{
    if (DEPTH == 0u && gl_GlobalInvocationID.x == 0u) {
        for (int level = 0; level < LEVEL - 1; level++)
            queue[TREE_RUN_COUNT(level)] = 0u;
        uint earlier = job_flag(QUERY_TREE_IS_FIRST_VIEW) ? 0u : queue[TREE_TESTS];
        queue[TREE_TESTS] = earlier + job_word(JOB_COUNT);
    }
    return DEPTH < 2u ? job_word(JOB_COUNT) : queue[TREE_RUN_COUNT(LEVEL)] * FAN;
}

void end_level()
{
    if (DEPTH > 0u && test_count > 0u && job_flag(QUERY_TREE_COUNTS_TESTS))
        atomicAdd(queue[TREE_TESTS], test_count);
}

uint host_index(uint leaf)
{
    return bounds[element_at(OBJECTS_BOUNDS, leaf) + uint(TREE_NODE_INDEX)];
}

uint run_at(uint place)
{
    return DEPTH == 0u ? place / FAN : queue[job_word(QUERY_TREE_LIST) + place / FAN];
}

uint node_at(uint place)
{
    return run_at(place) * FAN + place % FAN;
}

// False if no node has that place.
bool look_at_place(uint place, uint precision_level, out uint node, out uint reason)
{
    node = node_at(place);
    reason = HIZ_REASON_OUTSIDE;
    bool exists = node < job_word(JOB_COUNT);
    if (exists && run_at(place) < RUN_IS_OUTSIDE) {
        reason = look_at(node, precision_level);
        test_count++;
    }
    return exists;
}

void list_children(uint node, uint reason)
{
    bool passes_on_outside = reason == HIZ_REASON_OUTSIDE && job_flag(QUERY_TREE_LISTS_OUTSIDE);
    uint run = reason == HIZ_REASON_VISIBLE ? node
               : passes_on_outside          ? node | RUN_IS_OUTSIDE
                                            : NO_RUN;
    uint list = job_word(QUERY_TREE_NEXT_LIST);
    if (DEPTH == 0u)
        queue[list + node] = run;
    else if (run != NO_RUN)
        queue[list + atomicAdd(queue[TREE_RUN_COUNT(LEVEL - 1)], 1u)] = run;
}
