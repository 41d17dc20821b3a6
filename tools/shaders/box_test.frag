#version 430 core
#include "box_test.glsl"

void main()
{
    flag_if_visible(gl_FragCoord.z);
}
