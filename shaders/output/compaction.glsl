// A list of indices or of draw commands, in which each workgroup claims its slots with one atomic.
#include "shaders/output/counters.glsl"

#define HAS_COMMANDS HAS(LIST_HAS_COMMANDS)
#if HAS(LIST_IS_DIRECT)
#define COUNT_BINDING DIRECT_COUNT_BINDING
#define ITEMS_BINDING DIRECT_ITEMS_BINDING
#define TEMPLATES_BINDING DIRECT_TEMPLATES_BINDING
#else
#define COUNT_BINDING LIST_COUNT_BINDING
#define ITEMS_BINDING LIST_ITEMS_BINDING
#define TEMPLATES_BINDING LIST_TEMPLATES_BINDING
#endif

layout(std430, binding = COUNT_BINDING) writeonly buffer count_block { uint count[]; };
layout(std430, binding = ITEMS_BINDING) writeonly buffer items_block { uint items[]; };
#if MAY_HAVE(LIST_HAS_COMMANDS)
layout(std430, binding = TEMPLATES_BINDING) readonly buffer templates_block { uint templates[]; };
#define template_word(object, word) templates[element_at(TEMPLATES_BINDING, object) + (word)]
#else
#define template_word(object, word) 0u
#endif

shared uint kept_count, first_claimed;

uint index_in_list(uint object)
{
    return parameters.list.base + FIRST_OBJECT + object;
}

// How many of the workgroup's objects fit the list, if they start at this slot.
uint fitting_count(uint first_slot)
{
    return min(kept_count, parameters.list.capacity - min(first_slot, parameters.list.capacity));
}

void write_count(uint visible)
{
    count[element_at(COUNT_BINDING, 0u)] = min(visible, parameters.list.capacity);
    if (parameters.list.count_words > 1u)
        count[element_at(COUNT_BINDING, 0u) + 1u] = visible;
}

// One thread of each workgroup calls this. Where the cursor counts the workgroups too, the last one
// learns the total from its claim, and saves two more trips to memory.
void claim_slots()
{
    uint shift = parameters.list.arrivals_shift, arrival = shift != 0u ? 1u << shift : 0u;
    uint claim = arrival + kept_count;
    uint cursor = claim != 0u ? atomicAdd(counters[COUNTER_CURSOR], claim) : 0u;
    first_claimed = cursor & (arrival - 1u);
    if (shift != 0u && cursor >> shift == parameters.list.workgroup_count - 1u) {
        counters[COUNTER_CURSOR] = 0u;
        write_count(first_claimed + kept_count);
    }
}

// One thread calls this after a barrier. The claim has returned by then, so no fence is needed.
void write_count_if_last()
{
    if (parameters.list.arrivals_shift == 0u && finishes_last(parameters.list.workgroup_count))
        write_count(atomicExchange(counters[COUNTER_CURSOR], 0u));
}
