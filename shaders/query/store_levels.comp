// Gives the host each instance's level.
#include "shaders/query/instancing.h"
#define PARAMETERS hiz_batch_parameters
#include "shaders/query/workspace.glsl"

layout(std430, binding = 1) writeonly buffer levels_block { uint levels[]; };

void main()
{
    uint in_chunk = gl_GlobalInvocationID.x;
    if (in_chunk >= OBJECT_COUNT)
        return;
    uint level = level_of(FIRST_OBJECT + in_chunk);
    levels[element_at(1, in_chunk)] = level != BAD_MESH ? level : HIZ_FREE_SLOT;
}
