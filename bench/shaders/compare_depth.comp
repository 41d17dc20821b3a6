#version 430 core
// Counts the pixels at which two depth textures differ.
layout(local_size_x = 16, local_size_y = 16) in;

layout(binding = 0) uniform sampler2D expected;
layout(binding = 1) uniform sampler2D found;
layout(std430, binding = 0) buffer Count { uint differing; };

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(pixel, textureSize(expected, 0))) &&
        texelFetch(expected, pixel, 0).r != texelFetch(found, pixel, 0).r)
        atomicAdd(differing, 1u);
}
