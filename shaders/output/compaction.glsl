// A list of indices or of draw commands, in which each workgroup claims its slots with one atomic.
#include "shaders/output/counters.glsl"

#define HAS_COMMANDS ((VARIANT & LIST_HAS_COMMANDS) != 0)

layout(std430, binding = LIST_COUNT_BINDING) writeonly buffer count_block { uint count[]; };
layout(std430, binding = LIST_ITEMS_BINDING) writeonly buffer items_block { uint items[]; };
#if HAS_COMMANDS
layout(std430, binding = LIST_TEMPLATES_BINDING) readonly buffer templates_block {
    uint templates[];
};
#endif

shared uint kept_count, first_claimed;

uint index_in_list(uint object)
{
    return parameters.list.base + FIRST_OBJECT + object;
}

// One thread of each workgroup calls this.
void claim_slots()
{
    first_claimed = kept_count > 0u ? atomicAdd(counters[COUNTER_CURSOR], kept_count) : 0u;
}

// One thread calls this after a barrier. The claim has returned by then, so no fence is needed.
void write_count_if_last()
{
    if (!finishes_last(parameters.list.workgroup_count))
        return;
    uint visible = atomicExchange(counters[COUNTER_CURSOR], 0u);
    count[element_at(LIST_COUNT_BINDING, 0u)] = min(visible, parameters.list.capacity);
    count[element_at(LIST_COUNT_BINDING, 0u) + 1u] = visible;
}
