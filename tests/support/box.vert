// Draws a box for each instance, with the arithmetic that a box_program describes.
#include "encoding.glsl"

layout(location = 0) in vec3 low;
layout(location = 1) in vec3 high;
layout(location = 2) in mat4 transform;
uniform mat4 projection, view;
uniform vec3 eye;
uniform bool multiplies_matrices_first, encodes_vertices;
uniform float lowest_clip_z;
flat out int index;
flat out vec4 corners[3]; // A triangle takes these from its provoking vertex.
out float clip_w;

vec4 corner(int i)
{
    // The masks spell out a strip of 14 corners that covers a cube.
    bvec3 is_high = bvec3((ivec3(0x287a, 0x02af, 0x31e3) >> max(i, 0)) & 1);
    vec4 point = vec4(mix(low, high, is_high), 1);
    vec4 clip = multiplies_matrices_first
                    ? projection * view * transform * point
                    : projection * (view * (transform * point - vec4(eye, 0)));
    if (encodes_vertices)
        clip.z = (lowest_clip_z + (1.0 - lowest_clip_z) * encode(clip.w)) * clip.w;
    return clip;
}

void main()
{
    for (int i = 0; i < 3; i++)
        corners[i] = corner(gl_VertexID - i);
    gl_Position = corners[0];
    clip_w = corners[0].w;
    index = gl_InstanceID;
}
