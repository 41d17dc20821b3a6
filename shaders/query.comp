// Tests objects against one view, in constant time. TIGHT defers what stays open to descend.comp.
#include "query.glsl"
#include "verdicts.glsl"

layout(local_size_x = QUERY_THREADS) in;

void main()
{
    uint object = gl_GlobalInvocationID.x;
    if (object >= job_word(JOB_COUNT))
        return;
    uint reason = look_at(object, PRECISION);
    if (PRECISION == HIZ_PRECISION_TIGHT && reason == HIZ_UNDECIDED)
        defer_verdict(object);
    else
        store_verdict(object, reason);
}
