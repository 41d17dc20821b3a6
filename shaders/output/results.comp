// Turns packed results into the host's result words.
#include "shaders/output/parameters.h"
#define PARAMETERS hiz_results_parameters
#define MAY_MERGE false
#include "shaders/output/store.glsl"

layout(local_size_x = WORKGROUP_SIZE) in;
layout(std430, binding = 1) readonly buffer packed_block { uint packed_results[]; };

void main()
{
    uint object = gl_GlobalInvocationID.x;
    if (object < OBJECT_COUNT)
        store_result(object, packed_results[element_at(1, object)]);
}
