// Counts each reason and, for ordered lists, the visible objects before each tile.
#include "shaders/output/parameters.h"
#define PARAMETERS hiz_totals_parameters
#include "shaders/output/counters.glsl"
#include "shaders/output/tile.glsl"

#define TOTALS_WORDS 8

layout(std430, binding = 2) writeonly buffer totals_block { uint totals[]; };

shared uint counts[COUNTER_REASON_COUNT];
shared uint sums[WORKGROUP_SIZE];
shared bool is_last;

void publish_counts()
{
    counters[uint(COUNTER_TILES) + TILE_INDEX] = counts[HIZ_REASON_VISIBLE];
    for (int reason = 0; reason < COUNTER_REASON_COUNT; reason++)
        if (counts[reason] > 0u)
            atomicAdd(counters[COUNTER_REASONS + reason], counts[reason]);
    memoryBarrierBuffer();
    is_last = finishes_last(parameters.workgroup_count);
    memoryBarrierBuffer();
}

void write_totals()
{
    uint total = 0u;
    if (THREAD < uint(COUNTER_REASON_COUNT))
        total = atomicExchange(counters[uint(COUNTER_REASONS) + THREAD], 0u);
    if (THREAD < uint(TOTALS_WORDS) && parameters.has_totals)
        totals[element_at(2, 0u) + THREAD] = total;
}

void main()
{
    if (THREAD < uint(COUNTER_REASON_COUNT))
        counts[THREAD] = 0u;
    synchronize();
    uvec4 reasons = own_results() >> PACKED_REASON_SHIFT;
    for (uint i = 0u; i < 4u; i++)
        if (i < own_result_count())
            atomicAdd(counts[reasons[i]], 1u);
    synchronize();
    if (THREAD == 0u)
        publish_counts();
    synchronize();

    // The last workgroup turns the tiles' counts into a prefix sum. Each thread takes a range.
    uint tiles = is_last && parameters.is_ordered ? parameters.workgroup_count : 0u;
    uint per_thread = (tiles + THREADS - 1u) / THREADS;
    uint first = uint(COUNTER_TILES) + THREAD * per_thread;
    uint end = min(first + per_thread, uint(COUNTER_TILES) + tiles);
    uint sum = 0u;
    for (uint i = first; i < end; i++)
        sum += counters[i];
    sums[THREAD] = sum;
    synchronize();
    if (!is_last)
        return;
    uint offset = 0u;
    for (uint i = 0u; i < THREAD && first < end; i++)
        offset += sums[i];
    for (uint i = first; i < end; i++) {
        uint count = counters[i];
        counters[i] = offset;
        offset += count;
    }
    write_totals();
}
