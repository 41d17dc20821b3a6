// The greatest key under cells and rectangles. A rectangle of pixels is an ivec4: the first x and
// y, then the last.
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

// 2x2 texels of the atlas, in rows.
uvec4 hiz_gather(int layer, ivec2 texel)
{
    vec2 corner = vec2(texel + 1) * hiz_vec2(HIZ_AT_TEXEL_SIZE);
    return textureGather(hiz_keys, vec3(corner, float(layer))).wzxy;
}

// 2x2 cells, in rows. Those past the image hold anything.
uvec4 hiz_quad(int layer, int level, ivec2 cell)
{
    if (!HIZ_IS_NBUFFER)
        return hiz_gather(layer, hiz_atlas_origin(level) + cell);
    ivec4 ends = min(ivec4(cell, cell + 1), hiz_last_cell(level).xyxy);
    return uvec4(hiz_cell(layer, level, ends.xy), hiz_cell(layer, level, ends.zy),
                 hiz_cell(layer, level, ends.xw), hiz_cell(layer, level, ends.zw));
}

// The finest level at which the pixels span at most 2^doublings cells each way.
int hiz_level_to_fit(ivec4 pixels, int doublings)
{
    ivec2 reach = pixels.zw - pixels.xy;
    int level = findMSB(uint(reach.x | reach.y)) + 1 - doublings;
    level = max(level, hiz_int(HIZ_AT_FIRST_LEVEL));
    ivec2 cells = (pixels.zw >> level) - (pixels.xy >> level);
    return level + ((cells.x | cells.y) >> doublings);
}

// Of a gather, leaving out its second column or row where the rectangle has only one.
uint hiz_greatest_within(uvec4 keys, ivec4 cells)
{
    uvec2 rows = cells.z > cells.x ? max(keys.xz, keys.yw) : keys.xz;
    return cells.w > cells.y ? max(rows.x, rows.y) : rows.x;
}

int hiz_doublings_to_span(int blocks)
{
    return findMSB(uint(blocks - 1)) + 1;
}

// `may_tighten` says whether four lookups could tell more.
uint hiz_cover_with_one_lookup(int layer, ivec4 pixels, out bool may_tighten)
{
    uint key;
    if (HIZ_IS_NBUFFER) {
        ivec4 blocks = pixels >> hiz_int(HIZ_AT_FIRST_LEVEL);
        ivec2 size = blocks.zw - blocks.xy + 1;
        int doublings = hiz_doublings_to_span(max(size.x, size.y));
        key = hiz_square(layer, doublings, blocks.xy);
        may_tighten = size != ivec2(1 << doublings) || key == HIZ_KEY_UNKNOWN;
    } else {
        int level = hiz_level_to_fit(pixels, 1);
        ivec4 cells = pixels >> level;
        key = hiz_greatest_within(hiz_gather(layer, hiz_atlas_origin(level) + cells.xy), cells);
        may_tighten = level > hiz_int(HIZ_AT_FIRST_LEVEL);
    }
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

uint hiz_cover_with_four_lookups(int layer, ivec4 pixels)
{
    if (HIZ_IS_NBUFFER)
        return hiz_cover_with_squares(layer, pixels >> hiz_int(HIZ_AT_FIRST_LEVEL));
    int level = hiz_level_to_fit(pixels, 2);
    ivec4 cells = pixels >> level;
    ivec4 at = hiz_atlas_origin(level).xyxy + ivec4(cells.xy, max(cells.zw - 1, cells.xy));
    uvec4 keys = max(max(hiz_gather(layer, at.xy), hiz_gather(layer, at.zy)),
                     max(hiz_gather(layer, at.xw), hiz_gather(layer, at.zw)));
    return hiz_greatest_within(keys, cells);
}
