// Sums over all tiles. Groups never wait for each other: whichever finishes last reads the sums.
#include "tile.glsl"

layout(std430, binding = 1) coherent buffer tally_block { uint tally[]; };

// For one thread of each group, after its other writes to the tally.
bool finishes_last()
{
    memoryBarrierBuffer();
    if (atomicAdd(tally[TALLY_FINISHED], 1u) + 1u != job_word(LIST_TILE_COUNT))
        return false;
    memoryBarrierBuffer();
    atomicExchange(tally[TALLY_FINISHED], 0u);
    return true;
}
