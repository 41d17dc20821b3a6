// Splits one view's answers for casters into packed results and the host's intervals.
#include "shaders/shadow/parameters.h"
#define PARAMETERS hiz_intervals_parameters
#include "shaders/output/store.glsl"

layout(local_size_x = WORKGROUP_SIZE) in;
layout(std430, binding = 1) readonly buffer answers_block { uint answers[]; };
layout(std430, binding = 2) writeonly buffer intervals_block { uint intervals[]; };

void main()
{
    uint object = gl_GlobalInvocationID.x;
    if (object >= OBJECT_COUNT)
        return;
    uint from = element_at(1, object), to = element_at(2, object) + 2u * parameters.view;
    if (parameters.has_outputs)
        store_result(object, pack_reason(answers[from], parameters.view));
    if (parameters.has_intervals) {
        intervals[to] = answers[from + 1u];
        intervals[to + 1u] = answers[from + 2u];
    }
}
