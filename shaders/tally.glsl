// Sums over all groups. They never wait for each other: whichever finishes last reads the sums.
#include "job.glsl"

layout(std430, binding = LIST_TALLY) coherent buffer tally_block { uint tally[]; };

// For one thread of each group, once its other writes to the tally have landed.
bool finishes_last()
{
    if (atomicAdd(tally[TALLY_FINISHED], 1u) + 1u != job_word(LIST_GROUP_COUNT))
        return false;
    atomicExchange(tally[TALLY_FINISHED], 0u);
    return true;
}
