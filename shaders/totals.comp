// Counts each reason and, for ordered lists, the visible objects before each tile.
#define JOB_WORDS LIST_WORDS
#include "tally.glsl"
#include "tile.glsl"

#define TOTALS_WORDS 8

layout(std430, binding = 2) writeonly buffer totals_block { uint totals[]; };

shared uint counts[TALLY_REASON_COUNT];
shared uint sums[GROUP_SIZE];
shared bool is_last;

void publish_counts()
{
    tally[uint(TALLY_TILES) + TILE_INDEX] = counts[HIZ_REASON_VISIBLE];
    for (int reason = 0; reason < TALLY_REASON_COUNT; reason++)
        if (counts[reason] > 0u)
            atomicAdd(tally[TALLY_REASONS + reason], counts[reason]);
    memoryBarrierBuffer();
    is_last = finishes_last();
    memoryBarrierBuffer();
}

void write_totals()
{
    uint total = 0u;
    if (THREAD < uint(TALLY_REASON_COUNT))
        total = atomicExchange(tally[uint(TALLY_REASONS) + THREAD], 0u);
    if (THREAD < uint(TOTALS_WORDS) && job_flag(LIST_HAS_TOTALS))
        totals[element_at(2, 0u) + THREAD] = total;
}

void main()
{
    if (THREAD < uint(TALLY_REASON_COUNT))
        counts[THREAD] = 0u;
    synchronize();
    uvec4 reasons = own_verdicts() >> VERDICT_SHIFT;
    for (uint i = 0u; i < 4u; i++)
        if (i < own_verdict_count())
            atomicAdd(counts[reasons[i]], 1u);
    synchronize();
    if (THREAD == 0u)
        publish_counts();
    synchronize();

    // The last group turns the tiles' counts into offsets, a stretch of tiles to each thread.
    uint tiles = is_last && job_flag(LIST_IS_ORDERED) ? job_word(LIST_GROUP_COUNT) : 0u;
    uint stretch = (tiles + THREADS - 1u) / THREADS;
    uint first = uint(TALLY_TILES) + THREAD * stretch;
    uint end = min(first + stretch, uint(TALLY_TILES) + tiles);
    uint sum = 0u;
    for (uint i = first; i < end; i++)
        sum += tally[i];
    sums[THREAD] = sum;
    synchronize();
    if (!is_last)
        return;
    uint offset = 0u;
    for (uint i = 0u; i < THREAD && first < end; i++)
        offset += sums[i];
    for (uint i = first; i < end; i++) {
        uint count = tally[i];
        tally[i] = offset;
        offset += count;
    }
    write_totals();
}
