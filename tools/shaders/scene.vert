#version 430 core

layout(location = 0) uniform mat4 world_to_clip;
layout(location = 1) uniform bool as_boxes; // the vertices are those of the unit cube

layout(location = 0) in vec3 vertex_position;
layout(location = 1) in uint vertex_color;
layout(location = 2) in uint object_index;
layout(location = 3) in vec3 box_min;
layout(location = 4) in vec3 box_max;

out vec3 position;
flat out vec3 color;
flat out uint object;
invariant gl_Position;

void main()
{
    // Selecting, unlike interpolating, lands exactly on the corners.
    vec3 corner = mix(box_min, box_max, greaterThan(vertex_position, vec3(0.5)));
    position = as_boxes ? corner : vertex_position;
    color = unpackUnorm4x8(vertex_color).bgr;
    object = object_index;
    gl_Position = world_to_clip * vec4(position, 1.0);
}
