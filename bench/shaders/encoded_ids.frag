#version 430 core
#include "encoded_depth.glsl"

flat in uint object;
layout(location = 1) out uint id;

void main()
{
    gl_FragDepth = encoded_depth();
    id = object + 1u;
}
