// Gives each texel of a litmap's finest level the receivers of every cell above it, and records
// the matrices.
#define JOB_WORDS (LITMAP_RECORD + HIZ_RECORD_WORDS)
#define HIZ_RECORD_VECTOR(index) job[LITMAP_RECORD / 4 + (index)]
#include "cells.glsl"

layout(local_size_x = GROUP_SIZE) in;
layout(rgba32ui, binding = 0) writeonly uniform highp uimage2DArray levels;
layout(std430, binding = 0) writeonly buffer record_block { uvec4 record[]; };

uvec2 keys_over(uint view, ivec2 finest)
{
    uint start = view * job_word(LITMAP_VIEW_CELLS);
    uvec2 keys = uvec2(0u);
    for (int level = 0; level <= hiz_int(HIZ_AT_LAST_LEVEL); level++) {
        uint at = cell_at(start, level, finest >> level);
        keys = max(keys, uvec2(cells[at], cells[at + 1u]));
        start += cells_in(level);
    }
    return keys;
}

void main()
{
    if (gl_WorkGroupID == uvec3(0u) && THREAD < uint(HIZ_RECORD_WORDS / 4))
        record[THREAD] = HIZ_RECORD_VECTOR(int(THREAD));

    ivec2 texel = thread_in_grid(LITMAP_GROUP_WIDTH);
    if (any(greaterThan(texel, hiz_last_cell(1))))
        return;
    uint view = gl_WorkGroupID.z;
    uvec4 farthest, nearest;
    for (int i = 0; i < 4; i++) {
        uvec2 keys = keys_over(view, min(2 * texel + ivec2(i & 1, i >> 1), hiz_last_cell(0)));
        farthest[i] = keys.x;
        nearest[i] = keys.y;
    }
    imageStore(levels, ivec3(texel, hiz_layer(view, false)), farthest);
    imageStore(levels, ivec3(texel, hiz_layer(view, true)), nearest);
}
