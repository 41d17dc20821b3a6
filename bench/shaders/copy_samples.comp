#version 430
// Copies each pixel's farthest sample, since GL cannot read samples back.
#include "farthest_sample.glsl"

layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0, r32f) writeonly uniform image2D copy;

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    imageStore(copy, pixel, vec4(farthest_sample(pixel)));
}
