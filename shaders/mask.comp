// Packs verdicts into a bit for each object.
#define JOB_WORDS JOB_OWN
#include "tile.glsl"

layout(std430, binding = 0) writeonly buffer mask_block { uint mask[]; };

void main()
{
    mark_visible();
    uint word = gl_WorkGroupID.x * TILE_WORDS + THREAD;
    if (THREAD < TILE_WORDS && word * 32u < job_word(JOB_COUNT))
        mask[element_at(0, word)] = visible_bits[THREAD];
}
