// The threshold is above every depth while timing, so that nothing is written. It is below every
// depth while checking, so that the checksum covers every texel.
layout(location = 1) uniform float threshold;
layout(std430, binding = 0) buffer Checksum { uint checksum; };

void add_if_past_threshold(vec4 far, uvec4 bits)
{
    if (max(max(far.x, far.y), max(far.z, far.w)) > threshold)
        atomicAdd(checksum, bits.x + bits.y + bits.z + bits.w);
}
