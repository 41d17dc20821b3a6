// Writes one level as rows of window depth.
#include "shaders/pyramid/parameters.h"
#define PARAMETERS hiz_read_level_parameters
#include "shaders/core/kernel.glsl"
#include "shaders/pyramid/lookup.glsl"

layout(local_size_x = WORKGROUP_SIZE) in;
layout(std430, binding = 0) writeonly buffer depths_block { float depths[]; };
// Tells the CPU that the last dispatch ran, and whether there was a pyramid to read.
layout(std430, binding = 1) writeonly buffer stamp_block { uint stamp[]; };

void main()
{
    if (gl_GlobalInvocationID.x >= OBJECT_COUNT)
        return;
    uint index = FIRST_OBJECT + gl_GlobalInvocationID.x, width = parameters.width;
    ivec2 texel = ivec2(index % width, index / width);
    int layer = hiz_layer(parameters.view, parameters.is_nearest);
    int level = parameters.level;
    // The uniforms of a pyramid that is not built could lead outside its texture.
    uint key = 0u;
    if (hiz_pyramid.built_views != 0u)
        key = HIZ_IS_NBUFFER ? hiz_square(layer, level - hiz_pyramid.first_level, texel)
                             : hiz_cell(layer, level, texel);
    depths[element_at(0, gl_GlobalInvocationID.x)] = abs(hiz_from_key(key));
    if (index == parameters.last_texel)
        stamp[element_at(1, 0u)] = hiz_pyramid.built_views;
}
