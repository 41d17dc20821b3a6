// What the scene's vertex shaders share, so that all of them give the same depth.
layout(location = 0) uniform mat4 world_to_clip;

layout(location = 0) in vec3 vertex_position;
layout(location = 1) in uint vertex_color;
layout(location = 2) in uint object_index;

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

void place_vertex(vec4 rows[3], uint tint)
{
    position = vec3(transformed(rows[0], vertex_position), transformed(rows[1], vertex_position),
                    transformed(rows[2], vertex_position));
    color = unpackUnorm4x8(vertex_color).bgr * unpackUnorm4x8(tint).bgr;
}

void project_vertex()
{
    object = object_index;
    gl_Position = world_to_clip * vec4(position, 1.0);
}
