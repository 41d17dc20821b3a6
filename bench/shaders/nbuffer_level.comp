#version 430
// Builds one N-buffer level, each texel from four squares of the level below.
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) uniform sampler2D below;
layout(binding = 0, r32f) writeonly uniform image2D level;
layout(location = 0) uniform ivec2 size;
layout(location = 1) uniform int level_below;

void main()
{
    ivec2 low = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(low, size)))
        return;
    ivec2 high = min(low + (1 << level_below), size - 1);
    float bottom = max(texelFetch(below, low, 0).r, texelFetch(below, ivec2(high.x, low.y), 0).r);
    float top = max(texelFetch(below, ivec2(low.x, high.y), 0).r, texelFetch(below, high, 0).r);
    imageStore(level, low, vec4(max(bottom, top)));
}
