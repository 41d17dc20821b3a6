// Gives each texel of a litmap's finest level the receivers of every cell above it, and records
// the matrices.
#define JOB_WORDS (LITMAP_RECORD + HIZ_CPU_RECORD_WORDS)
#define HIZ_RECORD_VECTOR(index) job_vector(LITMAP_RECORD / 4 + (index))
#include "cells.glsl"

layout(local_size_x = GROUP_SIZE) in;
layout(rgba32ui, binding = 0) writeonly uniform highp uimage2DArray levels;
layout(std430, binding = 0) writeonly buffer record_block { uvec4 record[]; };

uvec2 keys_at(uint at)
{
    return uvec2(cells[at], cells[at + 1u]);
}

// `start` is the view's first cell.
uvec2 keys_from_level_1(uint start, ivec2 cell)
{
    uvec2 keys = uvec2(0u);
    for (int level = 1; level <= hiz_int(HIZ_AT_LAST_LEVEL); level++) {
        start += cells_in(level - 1);
        keys = max(keys, keys_at(cell_at(start, level, cell >> (level - 1))));
    }
    return keys;
}

void main()
{
    if (gl_WorkGroupID == uvec3(0u) && THREAD < uint(HIZ_CPU_RECORD_WORDS / 4))
        record[THREAD] = HIZ_RECORD_VECTOR(int(THREAD));

    ivec2 texel = thread_in_grid(LITMAP_GROUP_WIDTH);
    if (any(greaterThan(texel, hiz_last_cell(1))))
        return;
    uint view = gl_WorkGroupID.z, start = view * job_word(LITMAP_VIEW_CELLS);
    uvec2 above = keys_from_level_1(start, texel);
    uvec4 farthest, nearest;
    for (int i = 0; i < 4; i++) {
        ivec2 cell = min(2 * texel + hiz_quarter(i), hiz_last_cell(0));
        uvec2 keys = max(above, keys_at(cell_at(start, 0, cell)));
        farthest[i] = keys.x;
        nearest[i] = keys.y;
    }
    imageStore(levels, ivec3(texel, hiz_layer(view, false)), farthest);
    imageStore(levels, ivec3(texel, hiz_layer(view, true)), nearest);
}
