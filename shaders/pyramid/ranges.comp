// Each workgroup finds the exact depth range under one rectangle.
#include "shaders/pyramid/parameters.h"
#define PARAMETERS hiz_ranges_parameters
#include "shaders/core/kernel.glsl"
#include "shaders/pyramid/lookup.glsl"

#define LANES 64
// An N-buffer with a small max_square needs many squares for a large rectangle. If it needs more
// than this, the answer is the whole depth range.
#define MOST_SQUARES (1 << 21)

layout(local_size_x = LANES) in;
layout(std430, binding = 0) writeonly buffer ranges_block { float ranges[]; };
layout(std430, binding = 1) readonly buffer rectangles_block { int rectangles[]; };

shared uint nearest_key, farthest_key;

#define NEAREST_LAYER hiz_layer(parameters.view, true)
#define FARTHEST_LAYER hiz_layer(parameters.view, false)

uvec2 scan_squares(ivec4 blocks)
{
    ivec2 size = blocks.zw - blocks.xy + 1;
    int log2_side =
        min(hiz_highest_bit(min(size.x, size.y)), hiz_pyramid.last_level - hiz_pyramid.first_level);
    ivec2 count = ((size - 1) >> log2_side) + 1;
    if (count.x * count.y > MOST_SQUARES)
        return uvec2(0u);
    uvec2 most = uvec2(0u);
    for (int i = int(THREAD); i < count.x * count.y; i += LANES) {
        ivec2 offset = ivec2(i % count.x, i / count.x) << log2_side;
        ivec2 block = blocks.xy + min(offset, size - (1 << log2_side));
        most = max(most, uvec2(hiz_square(NEAREST_LAYER, log2_side, block),
                               hiz_square(FARTHEST_LAYER, log2_side, block)));
    }
    return most;
}

uvec2 scan_line(int level, ivec2 first, ivec2 direction, int count)
{
    uvec2 most = uvec2(0u);
    for (int i = int(THREAD); i < count; i += LANES)
        most = max(most, uvec2(hiz_cell(NEAREST_LAYER, level, first + i * direction),
                               hiz_cell(FARTHEST_LAYER, level, first + i * direction)));
    return most;
}

// At each level, reads the border cells that do not fill a parent, and leaves the rest to the next.
uvec2 scan_cells(ivec4 cells)
{
    uvec2 most = uvec2(0u);
    ivec2 first = cells.xy, end = cells.zw + 1;
    for (int level = hiz_pyramid.first_level; all(lessThan(first, end)); level++) {
        ivec2 size = end - first;
        if ((first.x & 1) != 0)
            most = max(most, scan_line(level, first, ivec2(0, 1), size.y));
        if ((end.x & 1) != 0)
            most = max(most, scan_line(level, ivec2(end.x - 1, first.y), ivec2(0, 1), size.y));
        if ((first.y & 1) != 0)
            most = max(most, scan_line(level, first, ivec2(1, 0), size.x));
        if ((end.y & 1) != 0)
            most = max(most, scan_line(level, ivec2(first.x, end.y - 1), ivec2(1, 0), size.x));
        first = (first + 1) >> 1;
        end >>= 1;
    }
    return most;
}

uvec2 scan_rectangle()
{
    uint at = element_at(1, gl_WorkGroupID.x);
    ivec2 corner = ivec2(rectangles[at], rectangles[at + 1u]);
    ivec2 size = max(ivec2(rectangles[at + 2u], rectangles[at + 3u]), 0);
    // The rectangle is clipped in an order that cannot overflow.
    ivec2 first = max(corner, 0);
    size = min(size + min(corner, 0), hiz_pyramid.size - first);
    if (min(size.x, size.y) <= 0 || hiz_pyramid.built_views == 0u)
        return uvec2(0u);
    ivec4 blocks = ivec4(first, first + size - 1) >> hiz_pyramid.first_level;
    return HIZ_IS_NBUFFER ? scan_squares(blocks) : scan_cells(blocks);
}

void main()
{
    if (THREAD == 0u) {
        nearest_key = 0u;
        farthest_key = 0u;
    }
    synchronize();
    uvec2 most = scan_rectangle();
    atomicMax(nearest_key, most.x);
    atomicMax(farthest_key, most.y);
    synchronize();

    if (THREAD == 0u) {
        bool knows_nearest = nearest_key != 0u && hiz_pyramid.has_nearest;
        bool knows_farthest = farthest_key != 0u && hiz_pyramid.has_farthest;
        uint at = element_at(0, gl_WorkGroupID.x);
        ranges[at] = knows_nearest ? abs(hiz_from_key(nearest_key)) : parameters.near_end;
        ranges[at + 1u] = knows_farthest ? abs(hiz_from_key(farthest_key)) : parameters.far_end;
    }
}
