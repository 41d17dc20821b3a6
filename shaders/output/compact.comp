// Lists the visible objects' indices or draw commands without gaps.
#include "shaders/output/parameters.h"
#define PARAMETERS hiz_compact_parameters
#include "shaders/output/compaction.glsl"
#include "shaders/output/tile.glsl"

shared uint before_word[TILE_WORDS];
shared uint kept[TILE_SIZE];
shared uint first_slot;

// Counts the visible objects before each word of visible_bits, and finds the tile's first slot.
void rank_words()
{
    uint before = 0u;
    for (uint i = 0u; i < TILE_WORDS; i++)
        before += i < THREAD ? uint(hiz_bit_count(visible_bits[i])) : 0u;
    before_word[THREAD] = before;
    if (THREAD == TILE_WORDS - 1u) {
        kept_count = before + uint(hiz_bit_count(visible_bits[THREAD]));
        claim_slots();
        first_slot =
            parameters.is_ordered ? counters[uint(COUNTER_TILES) + TILE_INDEX] : first_claimed;
    }
}

// Puts this thread's visible objects into `kept`, in order.
void keep_own(uint bits)
{
    uint earlier_bits = visible_bits[THREAD / 8u] & ((1u << (THREAD % 8u * 4u)) - 1u);
    uint rank = before_word[THREAD / 8u] + uint(hiz_bit_count(earlier_bits));
    bvec4 overflows = bvec4(false);
    for (uint i = 0u; i < 4u; i++) {
        if ((bits >> i & 1u) != 0u) {
            overflows[i] = first_slot + rank >= parameters.list.capacity;
            kept[rank++] = 4u * gl_GlobalInvocationID.x + i;
        }
    }
    if (parameters.drops_overflow && any(overflows))
        packed_results[gl_GlobalInvocationID.x] *= uvec4(not(overflows));
}

// Threads take words rather than commands, so that their writes lie side by side.
void write_list()
{
    uint fitting = fitting_count(first_slot);
#if HAS_COMMANDS
    uint words = parameters.list.command_words;
    // Four reads come before their writes, so that the reads overlap.
    for (uint first = THREAD, end = fitting * words; first < end; first += 4u * THREADS) {
        uvec4 at = min(first + uvec4(0u, THREADS, 2u * THREADS, 3u * THREADS), end - 1u);
        uvec4 rank = at / words, word = at % words, copied;
        for (int i = 0; i < 4; i++)
            copied[i] = template_word(kept[rank[i]], word[i]);
        for (int i = 0; i < 4; i++)
            if (first + uint(i) * THREADS < end)
                items[element_at(ITEMS_BINDING, first_slot + rank[i]) + word[i]] = copied[i];
    }
#else
    for (uint i = THREAD; i < fitting; i += THREADS)
        items[element_at(ITEMS_BINDING, first_slot + i)] = index_in_list(kept[i]);
#endif
}

void main()
{
    uint bits = mark_visible();
    if (THREAD < TILE_WORDS)
        rank_words();
    synchronize();
    keep_own(bits);
    synchronize();
    if (THREAD == TILE_WORDS - 1u)
        write_count_if_last();
    write_list();
}
