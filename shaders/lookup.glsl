// The greatest key under cells and rectangles. A rectangle of pixels is an ivec4: the first x and
// y, then the last. A span is a vec4 that rounds down to one.
#include "storage.glsl"

layout(binding = HIZ_TEXTURE_UNIT) uniform highp usampler2DArray hiz_keys;

// The N-buffer's square of 2^doublings blocks that starts at a block.
uint hiz_square(int layer, int doublings, ivec2 block)
{
    if (doublings > hiz_int(HIZ_AT_LAST_LEVEL) - hiz_int(HIZ_AT_FIRST_LEVEL))
        return HIZ_KEY_UNKNOWN;
    uvec4 keys = texelFetch(hiz_keys, ivec3(block >> 1, layer + doublings), 0);
    uvec2 row = (block.y & 1) == 0 ? keys.xy : keys.zw;
    return (block.x & 1) == 0 ? row.x : row.y;
}

uint hiz_cell(int layer, int level, ivec2 cell)
{
    int doublings = level - hiz_int(HIZ_AT_FIRST_LEVEL);
    if (HIZ_IS_NBUFFER)
        return hiz_square(layer, doublings, cell << doublings);
    return texelFetch(hiz_keys, ivec3(hiz_atlas_origin(level) + cell, layer), 0).x;
}

uint hiz_finest_cell(int layer, ivec2 pixel)
{
    ivec2 cell = pixel >> hiz_int(HIZ_AT_FIRST_LEVEL);
    return HIZ_IS_NBUFFER ? hiz_square(layer, 0, cell)
                          : texelFetch(hiz_keys, ivec3(cell, layer), 0).x;
}

// 2x2 cells of an atlas, in rows. `cell` is in whole numbers.
uvec4 hiz_gather(int layer, int level, vec2 cell)
{
    vec2 corner = uintBitsToFloat(HIZ_RECORD_VECTOR(HIZ_AT_CORNERS / 4 + level).xy);
    return textureGather(hiz_keys, vec3(cell * hiz_vec2(HIZ_AT_TEXEL_SIZE) + corner, layer)).wzxy;
}

// 2x2 cells, in rows. Those past the image hold anything.
uvec4 hiz_quad(int layer, int level, ivec2 cell)
{
    if (!HIZ_IS_NBUFFER)
        return hiz_gather(layer, level, vec2(cell));
    ivec4 ends = min(ivec4(cell, cell + 1), hiz_last_cell(level).xyxy);
    return uvec4(hiz_cell(layer, level, ends.xy), hiz_cell(layer, level, ends.zy),
                 hiz_cell(layer, level, ends.xw), hiz_cell(layer, level, ends.zw));
}

// A scale is cells per pixel: a level, in the form that takes the fewest instructions to use.
int hiz_level_of(float scale)
{
    return int(~floatBitsToUint(scale) >> 23) & (HIZ_CORNER_COUNT - 1);
}

// The finest at which a span measures less than so many cells: 2, 4, 8...
float hiz_scale_to_measure(vec4 span, float cells)
{
    uint size = floatBitsToUint(max(span.z - span.x, span.w - span.y));
    float two_over_power = uintBitsToFloat(~size & 0x7f800000u); // 2 / 2^floor(log2(size))
    return min(0.25 * cells * two_over_power, hiz_float(HIZ_AT_FINEST_SCALE));
}

// The finest at which it touches at most so many each way.
float hiz_scale_to_fit(vec4 span, float cells)
{
    float scale = hiz_scale_to_measure(span, cells);
    vec2 reach = span.zw * scale - floor(span.xy * scale);
    return max(reach.x, reach.y) < cells ? scale : 0.5 * scale;
}

// Of 2x2 keys, leaving out the second column or row where the last cell is also the first.
uint hiz_greatest_within(uvec4 keys, vec2 first, vec2 before_last)
{
    uvec2 rows = before_last.x >= first.x ? max(keys.xz, keys.yw) : keys.xz;
    return before_last.y >= first.y ? max(rows.x, rows.y) : rows.x;
}

// Loosely, from a level that is small enough to stay in the cache.
uint hiz_cover_at_a_glance(int layer, vec4 span)
{
    float scale = 0.25 * hiz_scale_to_measure(span, 4.0);
    return hiz_greatest(hiz_gather(layer, hiz_level_of(scale), floor(span.xy * scale)));
}

uint hiz_cover_with_gather(int layer, vec4 span)
{
    float scale = hiz_scale_to_fit(span, 2.0);
    vec2 first = floor(span.xy * scale);
    uvec4 keys = hiz_gather(layer, hiz_level_of(scale), first);
    return hiz_greatest_within(keys, first, span.zw * scale - 1.0);
}

// One in each corner of up to 4x4 cells, mirrored so that the corner's own cell comes first.
uint hiz_cover_with_gathers(int layer, vec4 span)
{
    float scale = hiz_scale_to_fit(span, 4.0);
    int level = hiz_level_of(scale);
    vec4 at = floor(span * scale - vec4(0.0, 0.0, 1.0, 1.0));
    uvec4 below = max(hiz_gather(layer, level, at.xy), hiz_gather(layer, level, at.zy).yxwz);
    uvec4 above = max(hiz_gather(layer, level, at.xw), hiz_gather(layer, level, at.zw).yxwz);
    return hiz_greatest_within(max(below, above.zwxy), at.xy, at.zw);
}

int hiz_doublings_to_span(int blocks)
{
    return hiz_highest_bit(uint(blocks - 1)) + 1;
}

// An N-buffer's square around the blocks. `is_exact` says that smaller ones could tell no more.
uint hiz_cover_with_square(int layer, ivec4 blocks, out bool is_exact)
{
    ivec2 size = blocks.zw - blocks.xy + 1;
    int doublings = hiz_doublings_to_span(max(size.x, size.y));
    uint key = hiz_square(layer, doublings, blocks.xy);
    is_exact = size == ivec2(1 << doublings) && key != HIZ_KEY_UNKNOWN;
    return key;
}

// Four overlapping squares: 2x2, or in a line if smaller ones will do that way.
uint hiz_cover_with_squares(int layer, ivec4 blocks)
{
    ivec2 size = blocks.zw - blocks.xy + 1;
    int whole = hiz_doublings_to_span(max(size.x, size.y));
    bool in_line = hiz_doublings_to_span(min(size.x, size.y)) <= whole - 2;
    int doublings = max(whole - (in_line ? 2 : 1), 0);
    int side = 1 << doublings;
    ivec2 last = max(size - side, 0);
    ivec2 second = in_line ? min(ivec2(side), last) : ivec2(last.x, 0);
    ivec2 third = in_line ? min(ivec2(2 * side), last) : ivec2(0, last.y);
    return hiz_greatest(uvec4(hiz_square(layer, doublings, blocks.xy),
                              hiz_square(layer, doublings, blocks.xy + second),
                              hiz_square(layer, doublings, blocks.xy + third),
                              hiz_square(layer, doublings, blocks.xy + last)));
}
