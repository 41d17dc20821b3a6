// Tests plain boxes in constant time and lists the visible ones at once, in no order. A pass of
// compact.comp would take almost as long again as the test.
#include "shaders/query/object_test.glsl"
#include "shaders/output/compaction.glsl"

layout(local_size_x = WORKGROUP_SIZE) in;

#if HAS_COMMANDS
#define ITEM_WORDS LIST_MAX_DIRECT_WORDS
// A shorter command's last word is copied twice.
#define word_of(i) min(uint(i), parameters.list.command_words - 1u)
#define read_word(object, i) templates[element_at(LIST_TEMPLATES_BINDING, object) + word_of(i)]
#else
#define ITEM_WORDS 1
#define word_of(i) 0u
#define read_word(object, i) index_in_list(object)
#endif

void main()
{
    uint object = gl_GlobalInvocationID.x, rank = 0u, item[ITEM_WORDS];
    if (THREAD == 0u)
        kept_count = 0u;
    synchronize();
    bool is_kept = object < OBJECT_COUNT && test_object(object, PRECISION) == HIZ_REASON_VISIBLE;
    // The item is read early, so that the read overlaps with the workgroup's claim.
    if (is_kept) {
        for (int i = 0; i < ITEM_WORDS; i++)
            item[i] = read_word(object, i);
        rank = atomicAdd(kept_count, 1u);
    }
    synchronize();
    if (THREAD == 0u)
        claim_slots();
    synchronize();
    uint slot = first_claimed + rank;
    if (is_kept && slot < parameters.list.capacity)
        for (int i = 0; i < ITEM_WORDS; i++)
            items[element_at(LIST_ITEMS_BINDING, slot) + word_of(i)] = item[i];
    if (THREAD == THREADS - 1u)
        write_count_if_last();
}
