#version 430
// Gathers every depth texel, 64x64 to a workgroup, and writes nothing.
#include "checksum.glsl"

layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) uniform sampler2D depth;
layout(location = 0) uniform vec2 texel_size;

vec4 quad(uvec2 first_pixel)
{
    return textureGather(depth, vec2(first_pixel + 1u) * texel_size);
}

void main()
{
    uvec2 pixel = gl_WorkGroupID.xy * 64u + gl_LocalInvocationID.xy * 2u;
    vec4 a = quad(pixel);
    vec4 b = quad(pixel + uvec2(32u, 0u));
    vec4 c = quad(pixel + uvec2(0u, 32u));
    vec4 d = quad(pixel + uvec2(32u, 32u));
    uvec4 bits = floatBitsToUint(a) + floatBitsToUint(b) + floatBitsToUint(c) + floatBitsToUint(d);
    add_if_past_threshold(max(max(a, b), max(c, d)), bits);
}
