#version 450
layout(std140, binding = 0) uniform camera_block { mat4 world_to_clip; };
layout(location = 0) in vec3 box_min;
layout(location = 1) in vec3 box_max;

// Bit i of each number says on which side vertex i of a cube's triangle strip lies.
const ivec3 STRIP = ivec3(0x287a, 0x02af, 0x31e3);

void main()
{
    bvec3 is_high = bvec3(STRIP >> gl_VertexIndex & 1);
    gl_Position = world_to_clip * vec4(mix(box_min, box_max, is_high), 1.0);
}
