// Brings a history up to date from packed results, where no other kernel can: after a query with
// several views or a BVH, and after a replay whose list was written by a pass of its own.
#include "shaders/query/parameters.h"
#define PARAMETERS hiz_history_parameters
#include "shaders/query/history.glsl"

layout(local_size_x = WORKGROUP_SIZE) in;
layout(std430, binding = STORE_BINDING) buffer packed_block { uint packed_results[]; };

void main()
{
    uint object = gl_GlobalInvocationID.x, at = element_at(STORE_BINDING, object);
    if (object >= OBJECT_COUNT)
        return;
    if (!HAS(HISTORY_FOLLOWS_REPLAY))
        packed_results[at] = update_history(object, read_history(object), packed_results[at]);
    else if (packed_results[at] == 0u)
        entry_of(object) &= ~HANDED_OUT;
}
