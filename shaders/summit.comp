// Without image atomics, one group for each layer builds the levels above the tiles.
#define JOB_WORDS SUMMIT_WORDS
#define HIZ_RECORD_VECTOR(index) record[index]
#include "job.glsl"

layout(local_size_x = GROUP_SIZE) in;
layout(r32ui, binding = 0) coherent uniform highp uimage2DArray levels;
layout(std430, binding = 0) buffer record_block { uvec4 record[]; };

#include "storage.glsl"

uint read_cell(int level, ivec2 cell)
{
    ivec2 texel = hiz_atlas_origin(level, 0u) + min(cell, hiz_last_cell(level));
    return imageLoad(levels, ivec3(texel, gl_WorkGroupID.x)).x;
}

void main()
{
    for (int level = HIZ_TILE_LEVEL + 1; level <= job_int(SUMMIT_LAST_LEVEL); level++) {
        ivec2 size = hiz_last_cell(level) + 1;
        for (int i = int(THREAD); i < size.x * size.y; i += GROUP_SIZE) {
            ivec2 cell = ivec2(i % size.x, i / size.x);
            uint most = 0u;
            for (int child = 0; child < 4; child++)
                most = max(most, read_cell(level - 1, 2 * cell + hiz_quarter(child)));
            ivec2 texel = hiz_atlas_origin(level, 0u) + cell;
            imageStore(levels, ivec3(texel, gl_WorkGroupID.x), uvec4(most));
        }
        memoryBarrierImage();
        barrier();
    }
    if (gl_GlobalInvocationID.x == 0u)
        record[0][HIZ_AT_BUILT_VIEWS] = job_word(SUMMIT_BUILT_VIEWS);
}
