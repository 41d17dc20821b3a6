#version 430
// The first phase hands out what was visible in the last frame.
#include "fused_append.glsl"

void main()
{
    uint index = gl_GlobalInvocationID.x;
    begin_append();
    append_if(index < instance_count && was_visible[index] != 0u);
}
