// Reads the host's depth, as the bits of floats. Pixels count from the viewport's corner.
#include "job.glsl"

#define IS_ARRAY ((VARIANT & SOURCE_IS_ARRAY) != 0)
#define IS_MULTISAMPLED ((VARIANT & SOURCE_IS_MULTISAMPLED) != 0)
#define IS_CUBE ((VARIANT & SOURCE_IS_CUBE) != 0)

#ifndef SOURCE_UNIT
#define SOURCE_UNIT 0
#endif

#if IS_CUBE && IS_ARRAY
layout(binding = SOURCE_UNIT) uniform highp samplerCubeArray source;
#elif IS_CUBE
layout(binding = SOURCE_UNIT) uniform highp samplerCube source;
#elif IS_MULTISAMPLED && IS_ARRAY
layout(binding = SOURCE_UNIT) uniform highp sampler2DMSArray source;
#elif IS_MULTISAMPLED
layout(binding = SOURCE_UNIT) uniform highp sampler2DMS source;
#elif IS_ARRAY
layout(binding = SOURCE_UNIT) uniform highp sampler2DArray source;
#else
layout(binding = SOURCE_UNIT) uniform highp sampler2D source;
#endif

#define SOURCE_TEXEL_SIZE vec2(job_float(SOURCE_TEXEL), job_float(SOURCE_TEXEL + 1))

// Into 0 to the ceiling, where bits order as the floats do. NaN becomes far.
uint canonical(uint bits)
{
    bool is_nan = (bits & 0x7fffffffu) > 0x7f800000u;
    return is_nan ? job_word(SOURCE_FAR) : uint(clamp(int(bits), 0, job_int(SOURCE_CEILING)));
}

#if IS_CUBE
// Cube maps have no texelFetch, so aim at the texel's centre.
vec3 cube_direction(ivec2 texel, int face)
{
    vec2 at = (vec2(texel) + 0.5) * SOURCE_TEXEL_SIZE * 2.0 - 1.0;
    float side = (face & 1) == 0 ? 1.0 : -1.0;
    if (face < 2)
        return vec3(side, -at.y, -side * at.x);
    return face < 4 ? vec3(at.x, side, side * at.y) : vec3(side * at.x, -at.y, side);
}
#endif

uint read_sample(ivec2 pixel, int view, int sample_index)
{
    ivec2 texel = pixel + job_ivec2(SOURCE_CORNER);
    int layer = job_int(SOURCE_LAYER) + view;
#if IS_CUBE && IS_ARRAY
    float depth = textureLod(source, vec4(cube_direction(texel, layer % 6), layer / 6), 0.0).x;
#elif IS_CUBE
    float depth = textureLod(source, cube_direction(texel, layer), 0.0).x;
#elif IS_ARRAY
    float depth = texelFetch(source, ivec3(texel, layer), sample_index).x;
#else
    float depth = texelFetch(source, texel, sample_index).x;
#endif
    return canonical(floatBitsToUint(depth));
}

// The least and the greatest of a pixel's samples.
uvec2 read_pixel(ivec2 pixel, int view)
{
    uvec2 range = uvec2(read_sample(pixel, view, 0));
#if IS_MULTISAMPLED
    for (int i = 1; i < job_int(SOURCE_SAMPLES); i++) {
        uint bits = read_sample(pixel, view, i);
        range = uvec2(min(range.x, bits), max(range.y, bits));
    }
#endif
    return range;
}

// 2x2 pixels in rows, not yet canonical. Past the viewport, its last row and column repeat.
struct quad {
    uvec4 least, greatest;
};

quad read_quad(ivec2 pixel, int view)
{
    ivec2 last = job_ivec2(SOURCE_SIZE) - 1;
#if IS_MULTISAMPLED || IS_CUBE
    ivec4 ends = min(ivec4(pixel, pixel + 1), last.xyxy);
    uvec2 a = read_pixel(ends.xy, view), b = read_pixel(ends.zy, view);
    uvec2 c = read_pixel(ends.xw, view), d = read_pixel(ends.zw, view);
    return quad(uvec4(a.x, b.x, c.x, d.x), uvec4(a.y, b.y, c.y, d.y));
#else
    vec2 corner = vec2(min(pixel, last) + job_ivec2(SOURCE_CORNER) + 1) * SOURCE_TEXEL_SIZE;
#if IS_ARRAY
    uvec4 bits = floatBitsToUint(textureGather(source, vec3(corner, job_int(SOURCE_LAYER) + view)));
#else
    uvec4 bits = floatBitsToUint(textureGather(source, corner));
#endif
    bits = pixel.x < last.x ? bits.wzxy : bits.wwxx;
    bits = pixel.y < last.y ? bits : bits.xyxy;
    return quad(bits, bits);
#endif
}
