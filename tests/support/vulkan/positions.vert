#version 450
// Draws clip positions that are given.
layout(std430, binding = 0) readonly buffer Positions { vec4 positions[]; };
layout(location = 0) flat out int instance;

void main()
{
    gl_Position = positions[gl_VertexIndex];
    instance = gl_InstanceIndex;
}
