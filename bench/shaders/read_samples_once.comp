#version 430
// Fetches every sample, 32x32 pixels to a workgroup, and writes nothing.
#include "checksum.glsl"
#include "farthest_sample.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

void main()
{
    ivec2 pixel = ivec2(gl_WorkGroupID.xy * 32u + gl_LocalInvocationID.xy);
    vec4 far = vec4(farthest_sample(pixel), farthest_sample(pixel + ivec2(16, 0)),
                    farthest_sample(pixel + ivec2(0, 16)), farthest_sample(pixel + 16));
    add_if_past_threshold(far, floatBitsToUint(far));
}
