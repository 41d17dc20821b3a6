#version 430 core
#include "vertex.glsl"

// Each scene_instance is four texels. OpenGL 4.3 promises no storage buffers in a vertex shader.
layout(binding = 0) uniform usamplerBuffer instances;

uvec4 instance_texel(int texel)
{
    return texelFetch(instances, 4 * int(object_index) + texel);
}

void main()
{
    vec4 rows[3] = {uintBitsToFloat(instance_texel(0)), uintBitsToFloat(instance_texel(1)),
                    uintBitsToFloat(instance_texel(2))};
    place_vertex(rows, instance_texel(3).y);
    project_vertex();
}
