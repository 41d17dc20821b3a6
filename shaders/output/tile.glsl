// Reads a workgroup's tile of packed results, four to a thread.
#include "shaders/core/kernel.glsl"

#define TILE_SIZE (uint(TILE_RESULTS_PER_THREAD) * THREADS)
#define TILE_WORDS (TILE_SIZE / 32u)
#define TILE_INDEX (FIRST_OBJECT / TILE_SIZE + gl_WorkGroupID.x)

layout(local_size_x = WORKGROUP_SIZE) in;
layout(std430, binding = TILE_BINDING) buffer packed_block { uvec4 packed_results[]; };

shared uint visible_bits[TILE_WORDS];

uint own_result_count()
{
    return uint(clamp(int(OBJECT_COUNT) - 4 * int(gl_GlobalInvocationID.x), 0, 4));
}

uvec4 own_results()
{
    return own_result_count() > 0u ? packed_results[gl_GlobalInvocationID.x] : uvec4(0u);
}

// Fills visible_bits, and returns this thread's four bits.
uint mark_visible()
{
    uvec4 each = min(own_results() & PACKED_VIEWS, 1u) << uvec4(0u, 1u, 2u, 3u);
    uint bits = (each.x | each.y | each.z | each.w) & ((1u << own_result_count()) - 1u);
    if (THREAD < TILE_WORDS)
        visible_bits[THREAD] = 0u;
    synchronize();
    if (bits != 0u)
        atomicOr(visible_bits[THREAD / 8u], bits << (THREAD % 8u * 4u));
    synchronize();
    return bits;
}
