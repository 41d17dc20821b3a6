#version 430
// Reads and writes as much memory as a query does, but tests nothing.
#include "boxes.glsl"

void main()
{
    uint index = gl_GlobalInvocationID.x;
    if (index >= box_count)
        return;
    vec3 low, high;
    load_box(index, low, high);
    uvec3 bits = floatBitsToUint(low) + floatBitsToUint(high);
    results[index] = bits.x + bits.y + bits.z;
}
