#version 430 core
#include "vertex.glsl"

layout(location = 1) uniform bool as_boxes; // the vertices are those of the unit cube

layout(location = 3) in vec3 box_min;
layout(location = 4) in vec3 box_max;
layout(location = 5) in uint object_tint;
layout(location = 6) in vec4 to_world[3]; // rows

void main()
{
    if (as_boxes) {
        // A boolean mix selects the corner exactly, whereas interpolation would round.
        position = mix(box_min, box_max, greaterThan(vertex_position, vec3(0.5)));
        color = unpackUnorm4x8(vertex_color).bgr;
    } else {
        place_vertex(to_world, object_tint);
    }
    project_vertex();
}
