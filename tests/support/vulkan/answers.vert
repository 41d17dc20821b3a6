#version 450
#extension GL_GOOGLE_include_directive : require
// Draws a point on each pixel of a row that is 1,024 wide.
#include "answer.glsl"

layout(location = 0) flat out uint passed;

void main()
{
    passed = fragments_ask ? gl_VertexIndex : answer(gl_VertexIndex);
    gl_PointSize = 1.0;
    gl_Position = vec4((gl_VertexIndex + 0.5) / 512.0 - 1.0, 0, 0, 1);
}
