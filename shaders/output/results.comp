// Turns packed results into the host's result words.
#include "shaders/output/parameters.h"
#define PARAMETERS hiz_results_parameters
#include "shaders/core/kernel.glsl"

#define RESULT_REASON 2u
#define RESULT_VIEW_BITS 3u

layout(local_size_x = WORKGROUP_SIZE) in;
layout(std430, binding = 0) readonly buffer packed_block { uint packed_results[]; };
layout(std430, binding = 1) writeonly buffer results_block { uint results[]; };
// Tells a read-back that the last dispatch ran.
layout(std430, binding = 2) writeonly buffer stamp_block { uint stamp[]; };

void main()
{
    uint object = gl_GlobalInvocationID.x;
    if (object >= OBJECT_COUNT)
        return;
    uint word = packed_results[element_at(0, object)], views = word & PACKED_VIEWS;
    uint format = parameters.format;
    results[element_at(1, object)] = format == RESULT_REASON      ? word >> PACKED_REASON_SHIFT
                                     : format == RESULT_VIEW_BITS ? views
                                                                  : min(views, 1u);
    if (parameters.serial != 0u && FIRST_OBJECT + object == parameters.last_object)
        stamp[element_at(2, 0u)] = parameters.serial;
}
