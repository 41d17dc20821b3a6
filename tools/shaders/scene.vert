#version 430 core

layout(location = 0) uniform mat4 world_to_clip;
layout(location = 1) uniform bool as_boxes; // the vertices are those of the unit cube

layout(location = 0) in vec3 vertex_position;
layout(location = 1) in uint vertex_color;
layout(location = 2) in uint object_index;
layout(location = 3) in vec3 box_min;
layout(location = 4) in vec3 box_max;
layout(location = 5) in uint tint;
layout(location = 6) in vec4 to_world[3]; // rows

out vec3 position;
flat out vec3 color;
flat out uint object;
invariant gl_Position;

// This sum has the same order as scene.c's, so that drawn vertices and bounds round alike.
float transformed(vec4 row, vec3 point)
{
    precise float sum = row.x * point.x + row.y * point.y + row.z * point.z + row.w;
    return sum;
}

void main()
{
    color = unpackUnorm4x8(vertex_color).bgr;
    if (as_boxes) {
        // A boolean mix selects the corner exactly, whereas interpolation would round.
        position = mix(box_min, box_max, greaterThan(vertex_position, vec3(0.5)));
    } else {
        position = vec3(transformed(to_world[0], vertex_position),
                        transformed(to_world[1], vertex_position),
                        transformed(to_world[2], vertex_position));
        color *= unpackUnorm4x8(tint).bgr;
    }
    object = object_index;
    gl_Position = world_to_clip * vec4(position, 1.0);
}
