// Turns packed results into the host's result words.
#include "shaders/output/parameters.h"
#define PARAMETERS hiz_results_parameters
#define MAY_MERGE false
#include "shaders/output/store.glsl"

layout(local_size_x = WORKGROUP_SIZE) in;
layout(std430, binding = 1) readonly buffer packed_block { uint packed_results[]; };
// Tells a read-back that the last dispatch ran.
layout(std430, binding = 2) writeonly buffer stamp_block { uint stamp[]; };

void main()
{
    uint object = gl_GlobalInvocationID.x;
    if (object >= OBJECT_COUNT)
        return;
    store_result(object, packed_results[element_at(1, object)]);
    if (parameters.serial != 0u && FIRST_OBJECT + object == parameters.last_object)
        stamp[element_at(2, 0u)] = parameters.serial;
}
