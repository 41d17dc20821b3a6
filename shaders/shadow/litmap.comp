// Gives each texel of a litmap's finest level the receivers of every cell above it, and writes the
// uniforms.
#include "shaders/shadow/parameters.h"
#define PARAMETERS hiz_litmap_parameters
#define EXTRA_VECTORS (HIZ_MAX_VIEWS * HIZ_VIEW_VECTORS)
#include "shaders/pyramid/write_uniforms.glsl"
#include "shaders/shadow/cells.glsl"

layout(local_size_x = WORKGROUP_SIZE) in;
layout(rgba32ui, binding = 0) writeonly uniform highp uimage2DArray levels;

uvec2 keys_at(uint at)
{
    return uvec2(cells[at], cells[at + 1u]);
}

// `start` is the view's first cell.
uvec2 keys_from_level_1(uint start, ivec2 cell)
{
    uvec2 keys = uvec2(0u);
    for (int level = 1; level <= hiz_pyramid.last_level; level++) {
        start += cells_in(level - 1);
        keys = max(keys, keys_at(cell_at(start, level, cell >> (level - 1))));
    }
    return keys;
}

void main()
{
    if (THREAD < 32u)
        write_uniforms(0u);

    ivec2 texel = thread_in_grid(LITMAP_WORKGROUP_WIDTH);
    if (any(greaterThan(texel, hiz_last_cell(1))))
        return;
    uint view = gl_WorkGroupID.z, start = view * parameters.view_cells;
    uvec2 above = keys_from_level_1(start, texel);
    uvec4 farthest, nearest;
    for (int i = 0; i < 4; i++) {
        ivec2 cell = min(2 * texel + hiz_quadrant(i), hiz_last_cell(0));
        uvec2 keys = max(above, keys_at(cell_at(start, 0, cell)));
        farthest[i] = keys.x;
        nearest[i] = keys.y;
    }
    imageStore(levels, ivec3(texel, hiz_layer(view, false)), farthest);
    imageStore(levels, ivec3(texel, hiz_layer(view, true)), nearest);
}
