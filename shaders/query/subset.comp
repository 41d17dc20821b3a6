// Sets a bit for each object in the host's list.
#include "shaders/query/instancing.h"
#define PARAMETERS hiz_select_parameters
#include "shaders/query/workspace.glsl"

layout(std430, binding = SUBSET_INDICES_BINDING) readonly buffer list_block { uint list[]; };
layout(std430, binding = SUBSET_COUNT_BINDING) readonly buffer count_block { uint count[]; };

void main()
{
    uint entry = gl_GlobalInvocationID.x, listed = count[element_at(SUBSET_COUNT_BINDING, 0u)];
    if (entry >= OBJECT_COUNT || FIRST_OBJECT + entry >= listed)
        return;
    uint object = list[element_at(SUBSET_INDICES_BINDING, entry)] - parameters.subset_base;
    if (object < parameters.object_count)
        atomicOr(workspace[parameters.workspace.subset_bits + object / 32u], 1u << object % 32u);
    else
        report(HIZ_REPORT_BAD_INDICES, 1u);
}
