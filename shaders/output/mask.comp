// Turns packed results into a bit for each object.
#include "shaders/output/parameters.h"
#define PARAMETERS hiz_mask_parameters
#include "shaders/output/tile.glsl"

layout(std430, binding = 0) writeonly buffer mask_block { uint mask[]; };

void main()
{
    mark_visible();
    uint word = gl_WorkGroupID.x * TILE_WORDS + THREAD;
    if (THREAD < TILE_WORDS && word * 32u < OBJECT_COUNT)
        mask[element_at(0, word)] = visible_bits[THREAD];
}
