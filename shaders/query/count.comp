// Settles which items this phase hands out, and counts those of each batch.
#include "shaders/query/items.glsl"

void main()
{
    bool exists = ITEM_EXISTS;
#if HAS(ITEMS_HAVE_HISTORY) && HAS(ITEMS_ARE_REPLAYED)
    // An instance that was seen at another level is handed out whole.
    bool is_kept = exists && other_phase_bit(ITEM_INSTANCE, ITEM, true);
#else
    bool is_kept = exists && (ITEM_RESULT & PACKED_VIEWS) != 0u;
#endif
#if HAS(ITEMS_HAVE_HISTORY) && !HAS(ITEMS_ARE_REPLAYED)
    note_own_bit(is_kept);
    is_kept = is_kept && !other_phase_bit(ITEM_INSTANCE, ITEM, false);
#endif
    uint rank = uint(is_kept);
    if (is_kept && HAS(ITEMS_HAVE_BATCHES)) {
        uint batch = ITEM_BATCH;
        rank = batch < parameters.template_count ? atomicAdd(batch_size(batch), 1u) + 1u : 0u;
    }
    if (exists)
        rank_of(ITEM) = rank;
}
