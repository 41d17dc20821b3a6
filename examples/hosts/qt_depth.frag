#version 450
// QRhi reads back only colour, so the colour is the depth.
layout(location = 0) out float depth;

void main()
{
    depth = gl_FragCoord.z;
}
