// Builds the mip tail on drivers without image atomics, with one workgroup for each layer.
#include "shaders/pyramid/parameters.h"
#define PARAMETERS hiz_mip_tail_parameters
#include "shaders/core/kernel.glsl"

layout(local_size_x = WORKGROUP_SIZE) in;
layout(r32ui, binding = 0) coherent uniform highp uimage2DArray levels;
layout(std430, binding = 0) buffer uniforms_block { hiz_pyramid_uniforms stored; };

#define hiz_pyramid stored
#include "shaders/pyramid/storage.glsl"

uint read_cell(int level, ivec2 cell)
{
    ivec2 texel = hiz_atlas_origin(level, 0u) + min(cell, hiz_last_cell(level));
    return imageLoad(levels, ivec3(texel, gl_WorkGroupID.x)).x;
}

void main()
{
    for (int level = HIZ_TILE_LEVEL + 1; level <= parameters.last_level; level++) {
        ivec2 size = hiz_last_cell(level) + 1;
        for (int i = int(THREAD); i < size.x * size.y; i += WORKGROUP_SIZE) {
            ivec2 cell = ivec2(i % size.x, i / size.x);
            uint most = 0u;
            for (int child = 0; child < 4; child++)
                most = max(most, read_cell(level - 1, 2 * cell + hiz_quadrant(child)));
            ivec2 texel = hiz_atlas_origin(level, 0u) + cell;
            imageStore(levels, ivec3(texel, gl_WorkGroupID.x), uvec4(most));
        }
        memoryBarrierImage();
        barrier();
    }
    if (gl_GlobalInvocationID.x == 0u)
        stored.built_views = parameters.built_views;
}
