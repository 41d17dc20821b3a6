// The greatest key under a rectangle, in a fixed number of lookups. Every lookup covers at least
// the rectangle, so the key can only be too great, which hides less.
//
// A rectangle holds the first x and y, then the last. As a vec4, it is still to be rounded down.
#include "shaders/pyramid/lookup.glsl"

// A level is carried as its scale, 2^-level, which takes fewer instructions to use. This reads the
// level back from the float's exponent.
int hiz_level_of(float scale)
{
    return int(~floatBitsToUint(scale) >> 23) & (HIZ_MAX_LEVELS - 1);
}

// The finest scale at which the rectangle's longer side is shorter than `cells`, a power of two.
float hiz_scale_to_measure(vec4 rectangle, float cells)
{
    uint size = floatBitsToUint(max(rectangle.z - rectangle.x, rectangle.w - rectangle.y));
    float two_over_power = uintBitsToFloat(~size & 0x7f800000u); // 2 / 2^floor(log2(size))
    return min(0.25 * cells * two_over_power, hiz_pyramid.finest_scale);
}

// The finest scale at which the rectangle touches at most `cells` cells each way.
float hiz_scale_to_fit(vec4 rectangle, float cells)
{
    float scale = hiz_scale_to_measure(rectangle, cells);
    vec2 touched = rectangle.zw * scale - floor(rectangle.xy * scale);
    return max(touched.x, touched.y) < cells ? scale : 0.5 * scale;
}

// The greatest of 2x2 keys, without the second column or row where the rectangle touches only one.
uint hiz_greatest_within(uvec4 keys, vec2 first, vec2 before_last)
{
    uvec2 rows = before_last.x >= first.x ? max(keys.xz, keys.yw) : keys.xz;
    return before_last.y >= first.y ? max(rows.x, rows.y) : rows.x;
}

// The coarse pre-test: 2x2 cells that are each larger than the rectangle. Their level is small
// enough to stay in the texture cache.
uint hiz_pretest_key(int layer, vec4 rectangle)
{
    float scale = 0.25 * hiz_scale_to_measure(rectangle, 4.0);
    return hiz_greatest(hiz_gather(layer, hiz_level_of(scale), floor(rectangle.xy * scale)));
}

uint hiz_key_of_2x2(int layer, vec4 rectangle)
{
    float scale = hiz_scale_to_fit(rectangle, 2.0);
    vec2 first = floor(rectangle.xy * scale);
    uvec4 keys = hiz_gather(layer, hiz_level_of(scale), first);
    return hiz_greatest_within(keys, first, rectangle.zw * scale - 1.0);
}

// Gathers 2x2 cells in each corner of the rectangle. Each gather is mirrored so that the corner's
// own cell comes first, and then one selection leaves out the cells that are not touched.
uint hiz_key_of_4x4(int layer, vec4 rectangle)
{
    float scale = hiz_scale_to_fit(rectangle, 4.0);
    int level = hiz_level_of(scale);
    vec4 at = floor(rectangle * scale - vec4(0.0, 0.0, 1.0, 1.0));
    uvec4 below = max(hiz_gather(layer, level, at.xy), hiz_gather(layer, level, at.zy).yxwz);
    uvec4 above = max(hiz_gather(layer, level, at.xw), hiz_gather(layer, level, at.zw).yxwz);
    return hiz_greatest_within(max(below, above.zwxy), at.xy, at.zw);
}

int hiz_ceil_log2(int value)
{
    return hiz_highest_bit(uint(value - 1)) + 1;
}

// For an N-buffer: the smallest square around a rectangle of blocks. `is_exact` says that the two
// coincide, so that smaller squares could tell no more.
uint hiz_key_of_square(int layer, ivec4 blocks, out bool is_exact)
{
    ivec2 size = blocks.zw - blocks.xy + 1;
    int log2_side = hiz_ceil_log2(max(size.x, size.y));
    uint key = hiz_square(layer, log2_side, blocks.xy);
    is_exact = size == ivec2(1 << log2_side) && key != HIZ_KEY_UNKNOWN;
    return key;
}

// For an N-buffer: four overlapping squares. They lie 2x2, or in a line over a thin rectangle.
uint hiz_key_of_four_squares(int layer, ivec4 blocks)
{
    ivec2 size = blocks.zw - blocks.xy + 1;
    int log2_length = hiz_ceil_log2(max(size.x, size.y));
    bool in_line = hiz_ceil_log2(min(size.x, size.y)) <= log2_length - 2;
    int log2_side = max(log2_length - (in_line ? 2 : 1), 0);
    int side = 1 << log2_side;
    ivec2 last = max(size - side, 0);
    ivec2 second = in_line ? min(ivec2(side), last) : ivec2(last.x, 0);
    ivec2 third = in_line ? min(ivec2(2 * side), last) : ivec2(0, last.y);
    return hiz_greatest(uvec4(hiz_square(layer, log2_side, blocks.xy),
                              hiz_square(layer, log2_side, blocks.xy + second),
                              hiz_square(layer, log2_side, blocks.xy + third),
                              hiz_square(layer, log2_side, blocks.xy + last)));
}

// Whether neighbouring invocations test distant pixels. The answer affects only the speed.
#ifndef HIZ_IS_SCATTERED
#define HIZ_IS_SCATTERED(x) true
#endif

// Whether every key under the rectangle is less than `key_to_show`.
bool hiz_is_rectangle_hidden(int layer, vec4 rectangle, uint key_to_show, bool is_coarse)
{
    bool is_hidden;
    if (HIZ_IS_NBUFFER) {
        ivec4 blocks = ivec4(rectangle) >> hiz_pyramid.first_level;
        bool is_exact;
        is_hidden = hiz_key_of_square(layer, blocks, is_exact) < key_to_show;
        if (!is_hidden && !is_coarse && !is_exact)
            is_hidden = hiz_key_of_four_squares(layer, blocks) < key_to_show;
    } else if (is_coarse) {
        is_hidden = hiz_key_of_2x2(layer, rectangle) < key_to_show;
    } else {
        // Boxes far apart on screen miss the texture cache, so test them at a coarse level first.
        // Boxes close together gain nothing, as one in each subgroup nearly always goes on.
        is_hidden =
            HIZ_IS_SCATTERED(rectangle.x) && hiz_pretest_key(layer, rectangle) < key_to_show;
        if (!is_hidden)
            is_hidden = hiz_key_of_4x4(layer, rectangle) < key_to_show;
    }
    return is_hidden;
}
