// Reads the host's depth, as the bits of floats. Pixels count from the viewport's corner.
#include "shaders/core/kernel.glsl"

#define IS_ARRAY HAS(SOURCE_IS_ARRAY)
#define IS_MULTISAMPLED HAS(SOURCE_IS_MULTISAMPLED)
#define IS_CUBE HAS(SOURCE_IS_CUBE)
#define SAMPLE_COUNT (VARIANT >> SOURCE_SAMPLES_SHIFT)

#if IS_CUBE && IS_ARRAY
layout(binding = 0) uniform highp samplerCubeArray source;
#elif IS_CUBE
layout(binding = 0) uniform highp samplerCube source;
#elif IS_MULTISAMPLED && IS_ARRAY
layout(binding = 0) uniform highp sampler2DMSArray source;
#elif IS_MULTISAMPLED
layout(binding = 0) uniform highp sampler2DMS source;
#elif IS_ARRAY
layout(binding = 0) uniform highp sampler2DArray source;
#else
layout(binding = 0) uniform highp sampler2D source;
#endif

#define CEILING_BITS floatBitsToUint(parameters.source.ceiling)

// Clamps a depth from 0 to the ceiling, where its bits sort as the float does. NaN becomes far.
uint sanitize(uint bits)
{
    bool is_nan = (bits & 0x7fffffffu) > 0x7f800000u;
    return is_nan ? floatBitsToUint(parameters.source.far_depth)
                  : uint(clamp(int(bits), 0, int(CEILING_BITS)));
}

#if IS_CUBE
// Cube maps have no texelFetch, so they are sampled in the direction of the texel's centre.
vec3 cube_direction(ivec2 texel, int face)
{
    vec2 at = (vec2(texel) + 0.5) * parameters.source.texel_size * 2.0 - 1.0;
    float side = (face & 1) == 0 ? 1.0 : -1.0;
    if (face < 2)
        return vec3(side, -at.y, -side * at.x);
    return face < 4 ? vec3(at.x, side, side * at.y) : vec3(side * at.x, -at.y, side);
}
#endif

uint read_sample(ivec2 pixel, int view, int sample_index)
{
    ivec2 texel = pixel + parameters.source.corner;
    int layer = parameters.source.layer + view;
#if IS_CUBE && IS_ARRAY
    float depth = textureLod(source, vec4(cube_direction(texel, layer % 6), layer / 6), 0.0).x;
#elif IS_CUBE
    float depth = textureLod(source, cube_direction(texel, layer), 0.0).x;
#elif IS_ARRAY
    float depth = texelFetch(source, ivec3(texel, layer), sample_index).x;
#else
    float depth = texelFetch(source, texel, sample_index).x;
#endif
    return sanitize(floatBitsToUint(depth));
}

// The least and the greatest of a pixel's samples.
uvec2 read_pixel(ivec2 pixel, int view)
{
    uvec2 range = uvec2(read_sample(pixel, view, 0));
#if IS_MULTISAMPLED
    // For an array with more samples than four, an unrolled loop would spill on AMD.
    int count = IS_ARRAY && SAMPLE_COUNT > 4 ? parameters.source.samples : SAMPLE_COUNT;
    for (int i = 1; i < count; i++) {
        uint bits = read_sample(pixel, view, i);
        range = uvec2(min(range.x, bits), max(range.y, bits));
    }
#endif
    return range;
}

// 2x2 pixels in rows, which may still need sanitize(). Past the viewport, its border repeats.
struct quad {
    uvec4 least, greatest;
};

quad read_spaced_quad(ivec2 pixel, int spacing, int view)
{
    ivec4 ends = min(ivec4(pixel, pixel + spacing), parameters.source.size.xyxy - 1);
    uvec2 a = read_pixel(ends.xy, view), b = read_pixel(ends.zy, view);
    uvec2 c = read_pixel(ends.xw, view), d = read_pixel(ends.zw, view);
    return quad(uvec4(a.x, b.x, c.x, d.x), uvec4(a.y, b.y, c.y, d.y));
}

quad read_quad(ivec2 pixel, int view)
{
#if IS_MULTISAMPLED || IS_CUBE
    return read_spaced_quad(pixel, 1, view);
#else
    ivec2 last = parameters.source.size - 1;
    ivec2 texel = min(pixel, last) + parameters.source.corner;
    vec2 corner = vec2(texel + 1) * parameters.source.texel_size;
#if IS_ARRAY
    int layer = parameters.source.layer + view;
    uvec4 bits = floatBitsToUint(textureGather(source, vec3(corner, layer)));
#else
    uvec4 bits = floatBitsToUint(textureGather(source, corner));
#endif
    bits = pixel.x < last.x ? bits.wzxy : bits.wwxx;
    bits = pixel.y < last.y ? bits : bits.xyxy;
    return quad(bits, bits);
#endif
}
