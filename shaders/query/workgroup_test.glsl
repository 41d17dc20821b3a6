// The whole test of one object for each thread, at any precision.
#include "shaders/query/object_test.glsl"

layout(local_size_x = QUERY_THREADS) in;

#define DESCENDS HAS(QUERY_DESCENDS)

#if DESCENDS
#include "shaders/query/shared_stack.glsl"

shared uint undecided_count;

// All threads of a workgroup call this together. The few objects that stay undecided line up for
// the descent, which takes them a batch at a time. An object of a later batch is projected again
// when its turn comes: holding the projection in registers would halve the workgroups that run at
// once, and a second call of test_object() would slow the compile.
uint test_together(uint object, bool exists)
{
    if (THREAD == 0u)
        undecided_count = 0u;
    synchronize();
    uint reason = HIZ_REASON_NONE, place = uint(QUERY_THREADS), first = 0u;
    do {
        opaque_zero = first >> 31;
        if (first == 0u ? exists : place - first < BATCH_SIZE) {
            projection projected;
            reason = test_object(object + opaque_zero, PRECISION, projected);
            if (first == 0u && reason == HIZ_UNDECIDED)
                place = atomicAdd(undecided_count, 1u);
            if (place - first < BATCH_SIZE)
                batch[place - first] = projected;
        }
        synchronize();
        if (first < undecided_count)
            descend_together(min(undecided_count - first, BATCH_SIZE));
        if (reason == HIZ_UNDECIDED && place - first < BATCH_SIZE)
            reason = box_shows(place - first) ? HIZ_REASON_VISIBLE : HIZ_REASON_OCCLUDED;
        first += BATCH_SIZE;
    } while (first < undecided_count);
    return reason;
}
#else
uint test_together(uint object, bool exists)
{
    projection projected;
    return exists ? test_object(object, PRECISION, projected) : HIZ_REASON_NONE;
}
#endif
