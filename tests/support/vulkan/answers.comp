#version 450
#extension GL_GOOGLE_include_directive : require
#include "answer.glsl"

layout(local_size_x = 32) in;
layout(std430, binding = 1) writeonly buffer Answers { uint answers[]; };

void main()
{
    if (gl_GlobalInvocationID.x < answers.length())
        answers[gl_GlobalInvocationID.x] = answer(int(gl_GlobalInvocationID.x));
}
