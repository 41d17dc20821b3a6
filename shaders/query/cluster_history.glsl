// Two phases for clusters. A query notes which of its items it saw, and a replay which it handed
// out. Each also notes every instance's level and first item, by which the other finds those bits.
// So no instance needs a fixed place, and others may come and go without harm to its history.
#include "shaders/query/workspace.glsl"

layout(std430, binding = CLUSTER_BITS_BINDING) buffer bits_block { uint bits[]; };

// The query has the even words of the bits and the replay the odd ones. The header holds the item
// count of each, and then the serial number of the last replay that ran to its end.
#define OWN_PHASE uint(HAS(ITEMS_ARE_REPLAYED))
#define OTHER_PHASE (1u - OWN_PHASE)
#define replay_stamp bits[2]
#define bits_word(phase, word) bits[CLUSTER_BITS_HEADER_WORDS + 2u * (word) + (phase)]

// As a history offset, this puts every item past the other phase's count.
#define NO_HISTORY 0x80000000u

bool other_phase_bit(uint instance, uint item, bool if_unknown)
{
    uint other = item + placement_of(instance, PLACEMENT_HISTORY_OFFSET);
    if (other >= bits[OTHER_PHASE])
        return if_unknown;
    return (bits_word(OTHER_PHASE, other / 32u) >> other % 32u & 1u) != 0u;
}

shared uint workgroup_bits[QUERY_THREADS / 32];

// All threads of a workgroup call this together, each for its own item.
void note_own_bit(bool bit)
{
    const uint WORDS = uint(QUERY_THREADS / 32);
    if (THREAD < WORDS)
        workgroup_bits[THREAD] = 0u;
    synchronize();
    if (bit)
        atomicOr(workgroup_bits[THREAD / 32u], 1u << THREAD % 32u);
    synchronize();
    uint word = WORKGROUP_INDEX * WORDS + THREAD, item_count = workspace[WORKSPACE_ITEM_COUNT];
    if (THREAD < WORDS && 32u * word < item_count)
        bits_word(OWN_PHASE, word) = workgroup_bits[THREAD];
    if (word == 0u) {
        bits[OWN_PHASE] = item_count;
        if (HAS(ITEMS_ARE_REPLAYED))
            replay_stamp = parameters.last_replay.serial;
    }
}
