// The whole test of one object for each thread, at any precision.
#include "shaders/query/object_test.glsl"

layout(local_size_x = QUERY_THREADS) in;

// Items are dealt out to the workgroups in short runs. Neighbouring objects tend to be equally hard
// to test, so one long run could leave a single workgroup with all of the work.
uint interleaved_item()
{
    uint run = (THREAD >> parameters.log2_run) * WORKGROUP_COUNT + WORKGROUP_INDEX;
    return run << parameters.log2_run | (THREAD & ((1u << parameters.log2_run) - 1u));
}

#define DESCENDS HAS(QUERY_DESCENDS)

#if DESCENDS
#include "shaders/query/shared_stack.glsl"

shared uint undecided_count;
#endif

// All threads of a workgroup call this together. The few objects that stay undecided line up for
// the descent, which takes them a batch at a time.
uint test_together(uint object, bool exists)
{
#if DESCENDS
    if (THREAD == 0u)
        undecided_count = 0u;
    synchronize();
#endif
    projection projected;
    uint reason = exists ? test_object(object, PRECISION, projected) : HIZ_REASON_NONE;
#if DESCENDS
    uint place = reason == HIZ_UNDECIDED ? atomicAdd(undecided_count, 1u) : uint(QUERY_THREADS);
    synchronize();
    for (uint first = 0u, end = undecided_count; first < end; first += BATCH_SIZE) {
        bool is_in_batch = place - first < BATCH_SIZE;
        if (is_in_batch)
            batch[place - first] = projected;
        synchronize();
        descend_together(min(end - first, BATCH_SIZE));
        if (is_in_batch)
            reason = box_shows(place - first) ? HIZ_REASON_VISIBLE : HIZ_REASON_OCCLUDED;
    }
#endif
    return reason;
}
