#version 430 core

layout(location = 0) out vec4 color;

void main()
{
    // Opacity never reaches zero, so that every pixel of the square counts when pictures are
    // compared.
    float opacity = mix(0.85, 0.02, smoothstep(0.15, 0.5, distance(gl_PointCoord, vec2(0.5))));
    color = vec4(1.0, 1.0, 1.0, opacity);
}
