// One group finds the exact depth range under one rectangle.
#define JOB_WORDS RANGES_WORDS
#include "job.glsl"
#include "lookup.glsl"

#define LANES 64
// A short N-buffer needs many squares for a large rectangle. Past this it gives the whole range.
#define MOST_SQUARES (1 << 21)

layout(local_size_x = LANES) in;
layout(std430, binding = 0) writeonly buffer ranges_block { float ranges[]; };
layout(std430, binding = 1) readonly buffer rectangles_block { int rectangles[]; };

shared uint nearest_key, farthest_key;

#define NEAREST_LAYER hiz_layer(job_word(RANGES_VIEW), true)
#define FARTHEST_LAYER hiz_layer(job_word(RANGES_VIEW), false)

uvec2 scan_squares(ivec4 blocks)
{
    ivec2 size = blocks.zw - blocks.xy + 1;
    int doublings = min(hiz_highest_bit(min(size.x, size.y)),
                        hiz_int(HIZ_AT_LAST_LEVEL) - hiz_int(HIZ_AT_FIRST_LEVEL));
    ivec2 count = ((size - 1) >> doublings) + 1;
    if (count.x * count.y > MOST_SQUARES)
        return uvec2(0u);
    uvec2 most = uvec2(0u);
    for (int i = int(THREAD); i < count.x * count.y; i += LANES) {
        ivec2 offset = ivec2(i % count.x, i / count.x) << doublings;
        ivec2 block = blocks.xy + min(offset, size - (1 << doublings));
        most = max(most, uvec2(hiz_square(NEAREST_LAYER, doublings, block),
                               hiz_square(FARTHEST_LAYER, doublings, block)));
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

// Peels off the rows and columns that do not fill a parent, and leaves the rest to the parents.
uvec2 scan_cells(ivec4 cells)
{
    uvec2 most = uvec2(0u);
    ivec2 first = cells.xy, end = cells.zw + 1;
    for (int level = hiz_int(HIZ_AT_FIRST_LEVEL); all(lessThan(first, end)); level++) {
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
    // In an order that cannot overflow.
    ivec2 first = max(corner, 0);
    size = min(size + min(corner, 0), hiz_ivec2(HIZ_AT_SIZE) - first);
    if (min(size.x, size.y) <= 0 || !hiz_flag(HIZ_AT_BUILT_VIEWS))
        return uvec2(0u);
    ivec4 blocks = ivec4(first, first + size - 1) >> hiz_int(HIZ_AT_FIRST_LEVEL);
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
        bool knows_nearest = nearest_key != 0u && hiz_flag(HIZ_AT_HAS_NEAREST);
        bool knows_farthest = farthest_key != 0u && hiz_flag(HIZ_AT_HAS_FARTHEST);
        uint at = element_at(0, gl_WorkGroupID.x);
        ranges[at] = knows_nearest ? abs(hiz_decode(nearest_key)) : job_float(RANGES_NEAR_END);
        ranges[at + 1u] =
            knows_farthest ? abs(hiz_decode(farthest_key)) : job_float(RANGES_FAR_END);
    }
}
