// Two-phase culling. For each object, the history holds the views that last saw it, and the packed
// result of the last replay, which says whether the first phase has handed it out.
#include "shaders/query/parameters.h"
#define PARAMETERS hiz_history_parameters
#include "shaders/core/kernel.glsl"

layout(local_size_x = WORKGROUP_SIZE) in;
layout(std430, binding = 0) buffer replayed_block { uint replayed[]; };
layout(std430, binding = 1) buffer seen_block { uint seen[]; };
// The serial number of the last replay that conditional rendering let through.
layout(std430, binding = 2) buffer stamp_block { uint stamp[]; };
// For a replay this is the live count, and for a query its packed results.
layout(std430, binding = 3) buffer given_block { uint given[]; };

#define pack(reason, views) ((reason) << PACKED_REASON_SHIFT | (views))

void replay(uint object, uint index)
{
    bool is_live = !parameters.has_live_count || object < given[element_at(3, 0u)];
    uint views = is_live ? seen[element_at(1, index)] : 0u;
    replayed[element_at(0, index)] = views == 0u ? 0u : pack(HIZ_REASON_VISIBLE, views);
    if (object == 0u)
        stamp[element_at(2, 0u)] = parameters.serial;
}

// Remembers who sees the object, and takes what the replay handed out from the query's result.
void update(uint object, uint index)
{
    bool was_replayed =
        object < parameters.replayed_count && stamp[element_at(2, 0u)] == parameters.serial;
    uint handed_out = was_replayed ? replayed[element_at(0, index)] & PACKED_VIEWS : 0u;
    if (handed_out != 0u && !parameters.is_per_view)
        handed_out = PACKED_VIEWS;
    uint views = given[element_at(3, index)] & PACKED_VIEWS, fresh = views & ~handed_out;
    seen[element_at(1, index)] = views;
    if (views != fresh)
        given[element_at(3, index)] =
            pack(fresh != 0u ? HIZ_REASON_VISIBLE : HIZ_REASON_ALREADY_DRAWN, fresh);
}

void main()
{
    uint index = gl_GlobalInvocationID.x;
    if (index >= OBJECT_COUNT)
        return;
    if (parameters.is_replay)
        replay(FIRST_OBJECT + index, index);
    else
        update(FIRST_OBJECT + index, index);
}
