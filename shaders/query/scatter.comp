// Writes each item that is handed out to its batch's part of the instance list, and to the pairs.
#include "shaders/query/items.glsl"

#if HAS(ITEMS_HAVE_BATCHES)
layout(std430, binding = SCATTER_INSTANCES_BINDING) writeonly buffer list_block { uint list[]; };

bool add_to_batch(uint rank)
{
    uint batch = ITEM_BATCH;
    bool fits = rank <= batch_size(batch);
    if (fits)
        list[element_at(SCATTER_INSTANCES_BINDING, batch_base(batch) + rank - 1u)] = ITEM_INSTANCE;
    return fits;
}
#else
#define add_to_batch(rank) true
#endif

#if HAS(ITEMS_HAVE_PAIRS)
layout(std430, binding = SCATTER_PAIRS_BINDING) writeonly buffer pairs_block { uint pairs[]; };

shared uint kept_count, first_slot;

// Beside batches, the pairs cannot overflow, and commands.comp has made the report.
void claim_slots()
{
    first_slot = atomicAdd(workspace[WORKSPACE_PAIR_COUNT], kept_count);
    if (!HAS(ITEMS_HAVE_BATCHES)) {
        report(HIZ_REPORT_ENTRIES, kept_count);
        report(HIZ_REPORT_DROPPED,
               kept_count - fitting_part(first_slot, kept_count, parameters.pair_capacity));
    }
}

// All threads of a workgroup call this together.
bool add_to_pairs(bool is_kept)
{
    if (THREAD == 0u)
        kept_count = 0u;
    synchronize();
    uint rank = is_kept ? atomicAdd(kept_count, 1u) : 0u;
    synchronize();
    if (THREAD == 0u && kept_count > 0u)
        claim_slots();
    synchronize();
    bool fits = is_kept && first_slot + rank < parameters.pair_capacity;
    if (fits) {
        uint at = element_at(SCATTER_PAIRS_BINDING, first_slot + rank);
        pairs[at] = ITEM_INSTANCE;
        pairs[at + 1u] = ITEM_BATCH;
    }
    return fits;
}
#else
#define add_to_pairs(is_kept) (is_kept)
#endif

void main()
{
    uint rank = ITEM_EXISTS ? rank_of(ITEM) : 0u;
    bool is_handed_out = rank != 0u && add_to_batch(rank);
    is_handed_out = add_to_pairs(is_handed_out);
    // The query hands out what a replay has no room for.
#if HAS(ITEMS_ARE_REPLAYED) && HAS(ITEMS_HAVE_HISTORY)
    note_own_bit(is_handed_out);
#elif HAS(ITEMS_ARE_REPLAYED)
    if (rank != 0u && !is_handed_out)
        ITEM_RESULT = 0u;
#endif
}
