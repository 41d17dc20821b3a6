// What the two kernels of a query share: the view, and which objects fall to a thread.
#define JOB_WORDS QUERY_WORDS
#define HIZ_IS_NBUFFER ((VARIANT & QUERY_IS_NBUFFER) != 0)
// Plain boxes are for a single view, whose matrix is then a constant to the compiler.
#define MAY_MERGE IS_GENERAL
#define VIEW (IS_GENERAL ? job_word(STORE_VIEW) : 0u)
#include "job.glsl"
#include "hiz.glsl"
#include "objects.glsl"
#include "verdicts.glsl"

#define ALL_RUNS (((job_word(JOB_COUNT) - 1u) >> job_word(QUERY_RUN_SHIFT)) + 1u)

#if IS_IN_TREE
layout(std430, binding = TREE_QUEUE) buffer queue_block { uint queue[]; };

// Marks a listed run whose parent is outside. It takes that reason without a test.
#define RUN_IS_OUTSIDE 0x80000000u
// Its nodes lie past the end of every level.
#define NO_RUN 0xffffffffu
// The roots need no list, and theirs has a place for each of them. So they can reset the lengths of
// the other lists, and a query needs no pass for that.
#define DEPTH job_word(QUERY_TREE_DEPTH)
#define RUN_COUNT (DEPTH < 2u ? ALL_RUNS : queue[TREE_RUN_COUNT(job_int(QUERY_TREE_LEVEL))])
#define listed_run(run) (DEPTH == 0u ? (run) : queue[job_word(QUERY_TREE_LIST) + (run)])
#define host_index(object) bounds[element_at(OBJECTS_BOUNDS, object) + uint(TREE_NODE_INDEX)]
#else
#define RUN_COUNT ALL_RUNS
#define listed_run(run) (run)
#define host_index(object) (object)
#endif

// Groups take short runs of objects in turn. Neighbours in an array tend to be equally hard, so a
// group with one long run could be left with all of the work.
#define FIRST_RUN ((THREAD >> job_word(QUERY_RUN_SHIFT)) * gl_NumWorkGroups.x + gl_WorkGroupID.x)
#define RUN_STEP ((gl_WorkGroupSize.x >> job_word(QUERY_RUN_SHIFT)) * gl_NumWorkGroups.x)

uint own_object_in(uint run)
{
    uint shift = job_word(QUERY_RUN_SHIFT);
    return run << shift | (THREAD & ((1u << shift) - 1u));
}

hiz_box read_padded_box(hiz_view view, uint object)
{
    return read_box(view, object, IS_GENERAL ? job_float(QUERY_PADDING) : 0.0);
}
