#version 450
#extension GL_GOOGLE_include_directive : require
#define OUTPUT gl_FragDepth
#include "samples.glsl"
