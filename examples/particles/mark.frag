#version 430 core
// Notes which sprites have a fragment that passes the depth test.
layout(early_fragment_tests) in;

layout(std430, binding = 0) writeonly buffer Marks { uint marks[]; };

flat in int index;

void main()
{
    marks[index] = 1u;
}
