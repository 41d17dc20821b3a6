// Lists the visible objects' indices or draw commands without gaps.
#define JOB_WORDS LIST_WORDS
#include "tally.glsl"

layout(std430, binding = 2) writeonly buffer count_block { uint count[]; };
layout(std430, binding = 3) writeonly buffer list_block { uint list[]; };
#if VARIANT == LIST_HAS_COMMANDS
layout(std430, binding = 4) readonly buffer templates_block { uint templates[]; };
#endif

shared uint before_word[TILE_WORDS];
shared uint kept[TILE_SIZE];
shared uint kept_count, first_slot;

void claim_slots()
{
    uint before = 0u;
    for (uint i = 0u; i < TILE_WORDS; i++)
        before += i < THREAD ? uint(bitCount(visible_bits[i])) : 0u;
    before_word[THREAD] = before;
    if (THREAD == TILE_WORDS - 1u) {
        kept_count = before + uint(bitCount(visible_bits[THREAD]));
        first_slot = kept_count > 0u ? atomicAdd(tally[TALLY_CURSOR], kept_count) : 0u;
        if (job_flag(LIST_IS_ORDERED))
            first_slot = tally[uint(TALLY_TILES) + TILE_INDEX];
    }
}

void list_own(uint bits)
{
    uint earlier_bits = visible_bits[THREAD / 8u] & ((1u << (THREAD % 8u * 4u)) - 1u);
    uint rank = before_word[THREAD / 8u] + uint(bitCount(earlier_bits));
    for (uint i = 0u; i < 4u; i++)
        if ((bits >> i & 1u) != 0u)
            kept[rank++] = 4u * gl_GlobalInvocationID.x + i;
}

// Threads take words rather than commands, so that their writes lie side by side.
void write_list()
{
    uint capacity = job_word(LIST_CAPACITY);
    uint fitting = min(kept_count, capacity - min(first_slot, capacity));
#if VARIANT == LIST_HAS_COMMANDS
    uint words = job_word(LIST_COMMAND_WORDS);
    // Several reads before their writes, so that they overlap.
    for (uint first = THREAD, end = fitting * words; first < end; first += 4u * THREADS) {
        uvec4 at = min(first + uvec4(0u, 1u, 2u, 3u) * THREADS, end - 1u);
        uvec4 rank = at / words, word = at % words, copied;
        for (int i = 0; i < 4; i++)
            copied[i] = templates[element_at(4, kept[rank[i]]) + word[i]];
        for (int i = 0; i < 4; i++)
            if (first + uint(i) * THREADS < end)
                list[element_at(3, first_slot + rank[i]) + word[i]] = copied[i];
    }
#else
    for (uint i = THREAD; i < fitting; i += THREADS)
        list[element_at(3, first_slot + i)] = job_word(LIST_BASE) + job_word(JOB_START) + kept[i];
#endif
}

void main()
{
    uint bits = mark_visible();
    if (THREAD < TILE_WORDS)
        claim_slots();
    synchronize();
    list_own(bits);
    synchronize();
    if (THREAD == TILE_WORDS - 1u && finishes_last()) {
        uint visible = atomicExchange(tally[TALLY_CURSOR], 0u);
        count[element_at(2, 0u)] = min(visible, job_word(LIST_CAPACITY));
        count[element_at(2, 0u) + 1u] = visible;
    }
    write_list();
}
