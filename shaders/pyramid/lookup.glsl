// Reads the keys of a pyramid's cells.
#include "shaders/pyramid/storage.glsl"

layout(HIZ_BINDING(HIZ_TEXTURE_UNIT)) uniform highp usampler2DArray hiz_keys;

// The N-buffer's key for the square that starts at `block` and is 2^log2_side blocks across.
uint hiz_square(int layer, int log2_side, ivec2 block)
{
    if (log2_side > hiz_pyramid.last_level - hiz_pyramid.first_level)
        return HIZ_KEY_UNKNOWN;
    uvec4 keys = texelFetch(hiz_keys, ivec3(block >> 1, layer + log2_side), 0);
    uvec2 row = (block.y & 1) == 0 ? keys.xy : keys.zw;
    return (block.x & 1) == 0 ? row.x : row.y;
}

uint hiz_cell(int layer, int level, ivec2 cell)
{
    int log2_side = level - hiz_pyramid.first_level;
    return HIZ_IS_NBUFFER ? hiz_square(layer, log2_side, cell << log2_side)
                          : texelFetch(hiz_keys, ivec3(hiz_atlas_origin(level) + cell, layer), 0).x;
}

uint hiz_finest_cell(int layer, ivec2 pixel)
{
#ifdef VULKAN
    // A descent also asks for cells past the image and ignores them, but Vulkan forbids the fetch.
    pixel = ivec2(min(uvec2(pixel), uvec2(hiz_last_cell(0))));
#endif
    ivec2 cell = pixel >> hiz_pyramid.first_level;
    return HIZ_IS_NBUFFER ? hiz_square(layer, 0, cell)
                          : texelFetch(hiz_keys, ivec3(cell, layer), 0).x;
}

// The 2x2 cells of a Hi-Z level that start at `cell`, in rows. `cell` holds whole numbers.
uvec4 hiz_gather(int layer, int level, vec2 cell)
{
    vec2 corner = hiz_level_corners[level].xy;
    return textureGather(hiz_keys, vec3(cell * hiz_pyramid.texel_size + corner, layer)).wzxy;
}

// The same for either kind of pyramid. Cells past the image may hold anything.
uvec4 hiz_quad(int layer, int level, ivec2 cell)
{
    ivec4 ends = min(ivec4(cell, cell + 1), hiz_last_cell(level).xyxy);
    return HIZ_IS_NBUFFER ? uvec4(hiz_cell(layer, level, ends.xy), hiz_cell(layer, level, ends.zy),
                                  hiz_cell(layer, level, ends.xw), hiz_cell(layer, level, ends.zw))
                          : hiz_gather(layer, level, vec2(cell));
}
