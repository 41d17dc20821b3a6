// Where a kernel with one object for each thread sends its results: to a word for each object, or
// straight into an unordered list. All threads call start_output() and then output_result(), which
// returns false for a visible object that did not fit.
#include "shaders/core/kernel.glsl"

#if !HAS(LIST_IS_DIRECT)
#include "shaders/output/store.glsl"

void start_output() {}

bool output_result(uint object, bool exists, uint result)
{
    if (exists)
        store_result(object, result);
    return true;
}
#else
#include "shaders/output/compaction.glsl"

#define ITEM_WORDS (HAS_COMMANDS ? parameters.list.command_words : 1u)
#define EARLY_WORDS (HAS_COMMANDS ? 5 : 1) // enough for GL's own commands
#define item_word(object, word) (HAS_COMMANDS ? template_word(object, word) : index_in_list(object))
// A shorter command's last word is copied twice.
#define early_word(i) min(uint(i), ITEM_WORDS - 1u)

void start_output()
{
    if (THREAD == 0u)
        kept_count = 0u;
    synchronize();
}

bool output_result(uint object, bool exists, uint result)
{
    bool is_kept = (result & PACKED_VIEWS) != 0u;
    uint rank = is_kept ? atomicAdd(kept_count, 1u) : 0u, early[EARLY_WORDS];
    synchronize();
    // The item is read before its slot is known, so that the read overlaps with the claim.
    if (is_kept)
        for (int i = 0; i < EARLY_WORDS; i++)
            early[i] = item_word(object, early_word(i));
    if (THREAD == 0u)
        claim_slots();
    synchronize();
    bool fits = rank < fitting_count(first_claimed);
    if (is_kept && fits) {
        uint at = element_at(ITEMS_BINDING, first_claimed + rank);
        for (int i = 0; i < EARLY_WORDS; i++)
            items[at + early_word(i)] = early[i];
        for (uint word = uint(EARLY_WORDS); word < ITEM_WORDS; word++)
            items[at + word] = item_word(object, word);
    }
    if (THREAD == 0u)
        write_count_if_last();
    return fits;
}
#endif
