// Where a kernel sends its results: to a word for each object, or straight into an unordered list.
// All threads call start_output() and finish_output(). In between, any of them may call
// output_result(), for up to WORKGROUP_OBJECTS objects in all.
#include "shaders/core/kernel.glsl"

#if (VARIANT & LIST_IS_DIRECT) == 0
#include "shaders/output/store.glsl"

#define start_output()
#define output_result store_result
#define finish_output()
#define last_result_fits() true
#else
#include "shaders/output/compaction.glsl"

#if HAS_COMMANDS
#define ITEM_WORDS parameters.list.command_words
#define EARLY_WORDS 5 // enough for GL's own commands
#define item_word(object, word) templates[element_at(TEMPLATES_BINDING, object) + (word)]
#else
#define ITEM_WORDS 1u
#define EARLY_WORDS 1
#define item_word(object, word) index_in_list(object)
#endif
// A shorter command's last word is copied twice.
#define early_word(i) min(uint(i), ITEM_WORDS - 1u)

shared uint kept[WORKGROUP_OBJECTS];
uint last_rank = 0u;

void start_output()
{
    if (THREAD == 0u)
        kept_count = 0u;
    synchronize();
}

void output_result(uint object, uint result)
{
    if ((result & PACKED_VIEWS) != 0u) {
        last_rank = atomicAdd(kept_count, 1u);
        kept[last_rank] = object;
    }
}

void read_early_words(uint rank, inout uint words[EARLY_WORDS])
{
    if (rank < kept_count)
        for (int i = 0; i < EARLY_WORDS; i++)
            words[i] = item_word(kept[rank], early_word(i));
}

void finish_output()
{
    synchronize();
    // A thread reads its first item before it knows the slot, so that this overlaps with the claim.
    uint words[EARLY_WORDS];
    read_early_words(THREAD, words);
    if (THREAD == 0u)
        claim_slots();
    synchronize();
    for (uint rank = THREAD; rank < fitting_count(first_claimed); rank += gl_WorkGroupSize.x) {
        uint at = element_at(ITEMS_BINDING, first_claimed + rank);
        for (int i = 0; i < EARLY_WORDS; i++)
            items[at + early_word(i)] = words[i];
        for (uint word = uint(EARLY_WORDS); word < ITEM_WORDS; word++)
            items[at + word] = item_word(kept[rank], word);
        if (uint(WORKGROUP_OBJECTS) <= gl_WorkGroupSize.x)
            break;
        read_early_words(rank + gl_WorkGroupSize.x, words);
    }
    if (THREAD == 0u)
        write_count_if_last();
}

// After finish_output(): whether this thread's last visible object found a slot.
#define last_result_fits() (first_claimed + last_rank < parameters.list.capacity)
#endif
