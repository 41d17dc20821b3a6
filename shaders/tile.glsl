// A group's tile of verdicts, four to a thread.
#include "job.glsl"

#define TILE_SIZE (uint(VERDICTS_PER_THREAD) * THREADS)
#define TILE_WORDS (TILE_SIZE / 32u)
#define TILE_INDEX (job_word(JOB_START) / TILE_SIZE + gl_WorkGroupID.x)

layout(local_size_x = GROUP_SIZE) in;
layout(std430, binding = TILE_VERDICTS) buffer verdicts_block { uvec4 verdicts[]; };

shared uint visible_bits[TILE_WORDS];

uint own_verdict_count()
{
    return uint(clamp(job_int(JOB_COUNT) - 4 * int(gl_GlobalInvocationID.x), 0, 4));
}

uvec4 own_verdicts()
{
    return own_verdict_count() > 0u ? verdicts[gl_GlobalInvocationID.x] : uvec4(0u);
}

// Fills visible_bits, and returns this thread's four.
uint mark_visible()
{
    uvec4 each = min(own_verdicts() & VERDICT_VIEWS, 1u) << uvec4(0u, 1u, 2u, 3u);
    uint bits = (each.x | each.y | each.z | each.w) & ((1u << own_verdict_count()) - 1u);
    if (THREAD < TILE_WORDS)
        visible_bits[THREAD] = 0u;
    synchronize();
    if (bits != 0u)
        atomicOr(visible_bits[THREAD / 8u], bits << (THREAD % 8u * 4u));
    synchronize();
    return bits;
}
