#version 430 core
#include "../../tools/shaders/box_test.glsl"
#include "encoded_depth.glsl"

void main()
{
    flag_if_visible(encoded_depth());
}
