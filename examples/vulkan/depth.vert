#version 450
// This is scene_instance.
struct instance {
    vec4 to_world[3];
    uvec4 unused;
};
layout(std430, binding = 0) readonly buffer instances_block { instance instances[]; };
layout(push_constant) uniform camera_block { mat4 world_to_clip; };

layout(location = 0) in vec3 position;
layout(location = 1) in uint instance_index;
invariant gl_Position;

void main()
{
    vec4 rows[3] = instances[instance_index].to_world;
    vec3 world = vec4(position, 1.0) * mat3x4(rows[0], rows[1], rows[2]);
    gl_Position = world_to_clip * vec4(world, 1.0);
}
