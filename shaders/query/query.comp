// Tests objects against one view. If that is the query's only view, the same dispatch can update
// the history and write the host's output.
#include "shaders/query/workgroup_test.glsl"
#include "shaders/output/packed.glsl"

#define WORKGROUP_OBJECTS (DESCENDS ? QUERY_DESCENT_OBJECTS : QUERY_THREADS)
#include "shaders/output/direct.glsl"

#if (VARIANT & QUERY_HAS_HISTORY) != 0
#define HISTORY_BINDING QUERY_HISTORY_BINDING
#include "shaders/query/history.glsl"
#else
#define read_history(object)
#define update_history(object, result) (result)
#endif

void start_item(uint object)
{
    read_history(object);
}

uint test_item(uint object, out projection projected)
{
    return test_object(object, PRECISION, projected);
}

void finish_item(uint object, uint reason)
{
    output_result(object, update_history(object, pack_reason(reason, VIEW)));
}

void main()
{
    start_output();
#if DESCENDS
    test_items(OBJECT_COUNT);
#else
    uint object = gl_GlobalInvocationID.x;
    if (object < OBJECT_COUNT) {
        projection projected;
        uint reason = test_item(object, projected);
        start_item(object); // after the test, which needs every register that it can get
        finish_item(object, reason);
    }
#endif
    finish_output();
}
