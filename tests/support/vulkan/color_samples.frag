#version 450
#extension GL_GOOGLE_include_directive : require
layout(location = 0) out float color;
#define OUTPUT color
#include "samples.glsl"
