#version 430
// Builds a pyramid in one pass. Each workgroup reduces 64x64 pixels to one value, and the last to
// finish reduces those values in the same way.
#include "fused_atlas.glsl"

layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) uniform sampler2D depth;
layout(binding = 0, r32f) writeonly restrict uniform image2D atlas;
layout(std430, binding = 0) coherent restrict buffer Tiles { uint finished; float tiles[]; };
layout(location = 0) uniform vec2 texel_size;
layout(location = 1) uniform ivec2 size;

shared float of_quads[32][33], of_threads[16][16], of_blocks[4][4];
shared bool is_last;

const ivec2 CORNERS[4] = ivec2[](ivec2(0, 0), ivec2(1, 0), ivec2(0, 1), ivec2(1, 1));

float farthest(vec4 values)
{
    return max(max(values.x, values.y), max(values.z, values.w));
}

void store(int level, ivec2 texel, float value)
{
    if (1 << level <= atlas_width && all(lessThan(texel << level, size)))
        imageStore(atlas, level_origin(level) + texel, vec4(value));
}

// Stores 2x2 texels of a level, and their parent. reduce_depth() has stored level 1 already.
float store_quad(int level, ivec2 parent, vec4 quad)
{
    if (level != 1) {
        for (int i = 0; i < 4; i++)
            store(level, 2 * parent + CORNERS[i], quad[i]);
    }
    store(level + 1, parent, farthest(quad));
    return farthest(quad);
}

// Stores six levels, given each thread's quad of the first. The first thread gets the last level.
float reduce_tile(int level, ivec2 tile, vec4 quad)
{
    ivec2 thread = ivec2(gl_LocalInvocationID.xy);
    of_threads[thread.y][thread.x] = store_quad(level, 16 * tile + thread, quad);
    barrier();
    if (thread.y == 0) {
        ivec2 block = ivec2(thread.x & 3, thread.x >> 2);
        for (int i = 0; i < 4; i++) {
            ivec2 at = 4 * block + 2 * CORNERS[i];
            quad[i] = farthest(vec4(of_threads[at.y][at.x], of_threads[at.y][at.x + 1],
                                    of_threads[at.y + 1][at.x], of_threads[at.y + 1][at.x + 1]));
        }
        of_blocks[block.y][block.x] = store_quad(level + 2, 4 * tile + block, quad);
    }
    barrier();
    if (gl_LocalInvocationIndex != 0u)
        return 0.0;
    for (int i = 0; i < 4; i++) {
        ivec2 at = 2 * CORNERS[i];
        quad[i] = farthest(vec4(of_blocks[at.y][at.x], of_blocks[at.y][at.x + 1],
                                of_blocks[at.y + 1][at.x], of_blocks[at.y + 1][at.x + 1]));
    }
    return store_quad(level + 4, tile, quad);
}

// Stores level 1, and returns the thread's quad of it. Neighbouring threads take neighbouring
// texels, since that is faster than 4x4 pixels for each thread even with the barrier.
vec4 reduce_depth()
{
    ivec2 thread = ivec2(gl_LocalInvocationID.xy), first = 32 * ivec2(gl_WorkGroupID.xy);
    vec4 values;
    for (int i = 0; i < 4; i++) {
        ivec2 texel = first + thread + 16 * CORNERS[i];
        values[i] = farthest(textureGather(depth, vec2(2 * texel + 1) * texel_size));
    }
    for (int i = 0; i < 4; i++) {
        ivec2 at = thread + 16 * CORNERS[i];
        store(1, first + at, values[i]);
        of_quads[at.y][at.x] = values[i];
    }
    barrier();
    for (int i = 0; i < 4; i++) {
        ivec2 at = 2 * thread + CORNERS[i];
        values[i] = of_quads[at.y][at.x];
    }
    return values;
}

float load_tile(ivec2 tile)
{
    ivec2 count = ivec2(gl_NumWorkGroups.xy);
    tile = min(tile, count - 1);
    return tiles[tile.y * count.x + tile.x];
}

void main()
{
    float of_tile = reduce_tile(1, ivec2(gl_WorkGroupID.xy), reduce_depth());
    if (gl_LocalInvocationIndex == 0u) {
        tiles[gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x] = of_tile;
        memoryBarrierBuffer();
        is_last = atomicAdd(finished, 1u) + 1u == gl_NumWorkGroups.x * gl_NumWorkGroups.y;
    }
    barrier();
    if (!is_last)
        return;

    finished = 0u;
    ivec2 first = 4 * ivec2(gl_LocalInvocationID.xy);
    vec4 quad = vec4(0.0);
    if (all(lessThan(first, ivec2(gl_NumWorkGroups.xy)))) {
        for (int i = 0; i < 4; i++) {
            ivec2 at = first + 2 * CORNERS[i];
            quad[i] = farthest(vec4(load_tile(at), load_tile(at + CORNERS[1]),
                                    load_tile(at + CORNERS[2]), load_tile(at + CORNERS[3])));
        }
    }
    reduce_tile(7, ivec2(0), quad);
}
