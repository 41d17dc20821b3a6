// How a pyramid is stored: one layered texture of keys, and the uniforms.
//
// A key is a float, recoded so that it sorts as an unsigned integer. Layers of the farthest depth
// hold farness, and layers of the nearest hold its negative, so every reduction is a maximum.
// A cell of level L is an aligned square of 2^L x 2^L pixels.
//
// A Hi-Z layer is an atlas of all levels. An N-buffer has a layer for each level, with 2x2 keys in
// each texel, because its build is bound by the number of fetches and stores.
#include "shaders/core/constants.glsl"
#include "shaders/pyramid/uniforms.h"

#ifndef HIZ_DESCRIPTOR_SET
#define HIZ_DESCRIPTOR_SET 0
#endif
#ifdef VULKAN
#define HIZ_BINDING(number) set = HIZ_DESCRIPTOR_SET, binding = number
#else
#define HIZ_BINDING(number) binding = number
#endif

// This is hiz_uniform_buffer, with its fields as members, which NVIDIA compiles faster. The kernels
// that build a pyramid get the uniforms in other ways.
#ifndef hiz_pyramid
layout(std140, column_major, HIZ_BINDING(HIZ_UNIFORM_BINDING)) uniform hiz_uniform_block {
    hiz_pyramid_uniforms hiz_pyramid;
    hiz_view_uniforms hiz_views[HIZ_MAX_VIEWS];
    vec4 hiz_level_corners[HIZ_MAX_LEVELS];
};
#endif

// A kernel may define these as constants.
#ifndef HIZ_IS_NBUFFER
#define HIZ_IS_NBUFFER hiz_pyramid.is_nbuffer
#endif
#ifndef HIZ_IS_ENCODED
#define HIZ_IS_ENCODED (hiz_pyramid.depth.encoding != 0u)
#endif
#ifndef HIZ_IS_CLAMPED
#define HIZ_IS_CLAMPED hiz_pyramid.depth.is_clamped
#endif

// A level that was not built reads as the key of infinity or of 2.0, which hides nothing.
#define HIZ_KEY_UNKNOWN (HIZ_IS_ENCODED ? 0xff800000u : 0xc0000000u)

uint hiz_to_key(float value)
{
    uint bits = floatBitsToUint(value);
    return bits ^ (uint(int(bits) >> 31) | 0x80000000u);
}

float hiz_from_key(uint key)
{
    return uintBitsToFloat(key ^ (uint(int(~key) >> 31) | 0x80000000u));
}

uint hiz_greatest(uvec4 keys)
{
    return max(max(keys.x, keys.y), max(keys.z, keys.w));
}

int hiz_layer(uint view, bool is_nearest)
{
    return int(view) * hiz_pyramid.view_layers + (is_nearest ? hiz_pyramid.nearest_layer : 0);
}

// The position in a 2x2 square that the lowest two bits stand for, counting in rows.
ivec2 hiz_quadrant(int index)
{
    return ivec2(index & 1, index >> 1 & 1);
}

ivec2 hiz_last_cell(int level)
{
    return (hiz_pyramid.size - 1) >> level;
}

ivec2 hiz_atlas_origin(int level, uint mip_tail_copy)
{
    int in_strip = level - hiz_pyramid.first_level - 1;
    int along = HIZ_STRIP_OFFSET(hiz_pyramid.strip_length, max(in_strip, 0));
    ivec2 origin = hiz_pyramid.strip_corner + along * hiz_pyramid.strip_direction;
    if (level > HIZ_TILE_LEVEL)
        origin += int(mip_tail_copy) * hiz_pyramid.mip_tail_shift;
    return in_strip < 0 ? ivec2(0) : origin;
}

ivec2 hiz_atlas_origin(int level)
{
    return hiz_atlas_origin(level, hiz_pyramid.generation & 1u);
}
