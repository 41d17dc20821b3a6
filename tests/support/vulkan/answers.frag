#version 450
#extension GL_GOOGLE_include_directive : require
#include "answer.glsl"

layout(location = 0) flat in uint passed;
layout(location = 0) out uint result;

void main()
{
    result = fragments_ask ? answer(int(passed)) : passed;
}
