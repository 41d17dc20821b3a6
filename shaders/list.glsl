// A list of indices or of draw commands, in which each group claims a stretch of slots.
#include "tally.glsl"

#define HAS_COMMANDS ((VARIANT & LIST_HAS_COMMANDS) != 0)

layout(std430, binding = LIST_COUNT) writeonly buffer count_block { uint count[]; };
layout(std430, binding = LIST_ITEMS) writeonly buffer list_block { uint list[]; };
#if HAS_COMMANDS
layout(std430, binding = LIST_TEMPLATES) readonly buffer templates_block { uint templates[]; };
#endif

shared uint kept_count, first_claimed;

uint listed_index(uint object)
{
    return job_word(LIST_BASE) + job_word(JOB_START) + object;
}

// For one thread of each group.
void claim_slots()
{
    first_claimed = kept_count > 0u ? atomicAdd(tally[TALLY_CURSOR], kept_count) : 0u;
}

// For one thread, after a barrier. The claim has returned by then, so it needs no slow fence.
void write_count_if_last()
{
    if (!finishes_last())
        return;
    uint visible = atomicExchange(tally[TALLY_CURSOR], 0u);
    count[element_at(LIST_COUNT, 0u)] = min(visible, job_word(LIST_CAPACITY));
    count[element_at(LIST_COUNT, 0u) + 1u] = visible;
}
