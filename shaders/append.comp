// Tests plain boxes in constant time and lists the visible ones at once, in no order. A pass of
// compact.comp would take almost as long again as the test.
#include "query.glsl"
#include "list.glsl"

layout(local_size_x = GROUP_SIZE) in;

#if HAS_COMMANDS
#define ITEM_WORDS APPEND_MOST_COMMAND_WORDS
// A shorter command's last word is copied twice.
#define word_of(i) min(uint(i), job_word(LIST_COMMAND_WORDS) - 1u)
#define read_word(object, i) templates[element_at(LIST_TEMPLATES, object) + word_of(i)]
#else
#define ITEM_WORDS 1
#define word_of(i) 0u
#define read_word(object, i) listed_index(object)
#endif

void main()
{
    uint object = gl_GlobalInvocationID.x, rank = 0u, item[ITEM_WORDS];
    if (THREAD == 0u)
        kept_count = 0u;
    synchronize();
    bool is_kept = object < job_word(JOB_COUNT) && look_at(object, PRECISION) == HIZ_REASON_VISIBLE;
    // The item is on its way while the group claims its slots.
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
    if (is_kept && slot < job_word(LIST_CAPACITY))
        for (int i = 0; i < ITEM_WORDS; i++)
            list[element_at(LIST_ITEMS, slot) + word_of(i)] = item[i];
    if (THREAD == THREADS - 1u)
        write_count_if_last();
}
