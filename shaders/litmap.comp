// Gives each texel of a litmap's finest level the receivers of every cell above it, and records
// the matrices.
#define JOB_WORDS (LITMAP_RECORD + HIZ_RECORD_WORDS)
#define HIZ_RECORD_VECTOR(index) job[LITMAP_RECORD / 4 + (index)]
#include "cells.glsl"

layout(local_size_x = GROUP_SIZE) in;
layout(r32ui, binding = 0) writeonly uniform highp uimage2DArray levels;
layout(std430, binding = 0) writeonly buffer record_block { uvec4 record[]; };

void main()
{
    if (gl_WorkGroupID == uvec3(0u) && THREAD < uint(HIZ_RECORD_WORDS / 4))
        record[THREAD] = HIZ_RECORD_VECTOR(int(THREAD));

    ivec2 group_size = ivec2(LITMAP_GROUP_WIDTH, GROUP_SIZE / LITMAP_GROUP_WIDTH);
    ivec2 texel = ivec2(gl_WorkGroupID.xy) * group_size + thread_in_rows(LITMAP_GROUP_WIDTH);
    if (any(greaterThan(texel, hiz_last_cell(0))))
        return;
    uint view = gl_WorkGroupID.z, start = view * job_word(LITMAP_VIEW_CELLS);
    uvec2 keys = uvec2(0u);
    for (int level = 0; level <= hiz_int(HIZ_AT_LAST_LEVEL); level++) {
        uint at = cell_at(start, level, texel >> level);
        keys = max(keys, uvec2(cells[at], cells[at + 1u]));
        start += cells_in(level);
    }
    imageStore(levels, ivec3(texel, hiz_layer(view, false)), uvec4(keys.x));
    imageStore(levels, ivec3(texel, hiz_layer(view, true)), uvec4(keys.y));
}
