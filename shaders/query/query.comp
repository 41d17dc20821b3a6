// Tests objects against one view. If that is the query's only view, the same dispatch can update
// the history and write the host's output.
#include "shaders/query/workgroup_test.glsl"
#include "shaders/output/packed.glsl"
#include "shaders/output/direct.glsl"

#if MAY_HAVE(QUERY_HAS_HISTORY)
#define HISTORY_BINDING QUERY_HISTORY_BINDING
#include "shaders/query/history.glsl"
#else
#define read_history(object) uvec2(0u)
#define update_history(object, before, result) (result)
#endif

void main()
{
    start_output();
    uint object = DESCENDS ? interleaved_item(THREAD, parameters.log2_run)
                           : WORKGROUP_INDEX * uint(QUERY_THREADS) + THREAD;
    bool exists = object < OBJECT_COUNT;
    // This is read first, so that the read overlaps with the test.
    uvec2 before = HAS(QUERY_HAS_HISTORY) ? read_history(exists ? object : 0u) : uvec2(0u);
    uint result = pack_reason(test_together(object, exists), VIEW);
    if (HAS(QUERY_HAS_HISTORY) && exists)
        result = update_history(object, before, result);
    output_result(object, exists, result);
}
