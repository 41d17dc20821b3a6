// Where a pyramid keeps things: one layered texture of keys, and the record.
//
// A key is a float in a form that orders as an unsigned integer. Layers of the farthest depth hold
// farness and layers of the nearest its negative, so every reduction is an unsigned maximum.
// A Hi-Z layer is an atlas of all levels. An N-buffer has a layer for each level, with 2x2 keys in
// each texel, because its build is bound by the number of fetches and stores.
#include "constants.glsl"
#include "record.h"

#ifndef HIZ_RECORD_VECTOR
layout(std140, binding = HIZ_UNIFORM_BINDING) uniform hiz_record_block {
    uvec4 hiz_record[HIZ_RECORD_WORDS / 4];
};
#define HIZ_RECORD_VECTOR(index) hiz_record[index]
#endif

#define hiz_word(at) HIZ_RECORD_VECTOR((at) >> 2)[(at) & 3]
#define hiz_int(at) int(hiz_word(at))
#define hiz_flag(at) (hiz_word(at) != 0u)
#define hiz_float(at) uintBitsToFloat(hiz_word(at))
#define hiz_ivec2(at) ivec2(hiz_int(at), hiz_int((at) + 1))
#define hiz_vec2(at) vec2(hiz_float(at), hiz_float((at) + 1))
#define hiz_vec4(at) uintBitsToFloat(HIZ_RECORD_VECTOR((at) >> 2))

#ifndef HIZ_IS_NBUFFER
#define HIZ_IS_NBUFFER hiz_flag(HIZ_AT_IS_NBUFFER)
#endif

#ifndef HIZ_IS_ENCODED
#define HIZ_IS_ENCODED hiz_flag(HIZ_AT_ENCODING)
#endif

// What a level that was not built reads as: the key of infinity or of 2.0, which no depth exceeds.
#define HIZ_KEY_UNKNOWN (HIZ_IS_ENCODED ? 0xff800000u : 0xc0000000u)

uint hiz_encode(float value)
{
    uint bits = floatBitsToUint(value);
    return bits ^ (uint(int(bits) >> 31) | 0x80000000u);
}

float hiz_decode(uint key)
{
    return uintBitsToFloat(key ^ (uint(int(~key) >> 31) | 0x80000000u));
}

uint hiz_greatest(uvec4 keys)
{
    return max(max(keys.x, keys.y), max(keys.z, keys.w));
}

int hiz_layer(uint view, bool nearest)
{
    return int(view) * hiz_int(HIZ_AT_VIEW_LAYERS) + (nearest ? hiz_int(HIZ_AT_NEAREST_LAYER) : 0);
}

// Numbers a 2x2 square in rows, by the lowest two bits.
ivec2 hiz_quarter(int index)
{
    return ivec2(index & 1, index >> 1 & 1);
}

// A cell is an aligned square of 2^level pixels.
ivec2 hiz_last_cell(int level)
{
    return (hiz_ivec2(HIZ_AT_SIZE) - 1) >> level;
}

ivec2 hiz_atlas_origin(int level, uint summit)
{
    int after = level - hiz_int(HIZ_AT_FIRST_LEVEL) - 1;
    int along = HIZ_STRIP_OFFSET(hiz_int(HIZ_AT_STRIP_SPAN), max(after, 0));
    ivec2 origin = hiz_ivec2(HIZ_AT_STRIP_CORNER) + along * hiz_ivec2(HIZ_AT_STRIP_DIRECTION);
    if (level > HIZ_TILE_LEVEL)
        origin += int(summit) * hiz_ivec2(HIZ_AT_SUMMIT_SHIFT);
    return after < 0 ? ivec2(0) : origin;
}

ivec2 hiz_atlas_origin(int level)
{
    return hiz_atlas_origin(level, hiz_word(HIZ_AT_GENERATION) & 1u);
}
