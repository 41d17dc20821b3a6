// Tests objects against one view, in constant time. TIGHT leaves the undecided ones to tight.comp.
#include "shaders/query/object_test.glsl"
#include "shaders/output/store.glsl"

layout(local_size_x = QUERY_THREADS) in;

void main()
{
    uint object = gl_GlobalInvocationID.x;
    if (object >= OBJECT_COUNT)
        return;
    uint reason = test_object(object, PRECISION);
    if (PRECISION >= HIZ_PRECISION_TIGHT && reason == HIZ_UNDECIDED)
        defer_result(object);
    else
        store_result(object, reason);
}
