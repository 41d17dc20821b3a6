// Counters that all workgroups add to. No workgroup waits for another: whichever finishes last
// reads the sums, and zeroes them for the next pass.
#include "shaders/core/kernel.glsl"

layout(std430, binding = COUNTERS_BINDING) coherent buffer counters_block { uint counters[]; };

// One thread of each workgroup calls this, once its other writes to the counters have landed.
bool finishes_last(uint workgroup_count)
{
    if (atomicAdd(counters[COUNTER_FINISHED], 1u) + 1u != workgroup_count)
        return false;
    atomicExchange(counters[COUNTER_FINISHED], 0u);
    return true;
}
