#version 430 core
// Runs only for fragments that pass the depth test.
layout(early_fragment_tests) in;
layout(std430, binding = 0) writeonly buffer Results { uint results[]; };

flat in uint object;

void main()
{
    results[object] = 1u;
}
