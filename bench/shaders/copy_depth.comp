#version 430
// Copies depth into level 0 of a chain. GL's own copies do not convert depth to colour.
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) uniform sampler2D depth;
layout(binding = 0, r32f) writeonly uniform image2D level;
layout(location = 0) uniform ivec2 size;

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(pixel, size)))
        imageStore(level, pixel, texelFetch(depth, pixel, 0));
}
