// Makes an item for each cluster of each visible instance, and sizes the dispatches over those.
#include "shaders/query/instancing.h"
#define PARAMETERS hiz_expand_parameters
#include "shaders/query/workspace.glsl"

layout(std430, binding = EXPAND_RESULTS_BINDING) readonly buffer results_block { uint results[]; };
layout(std430, binding = EXPAND_RANGES_BINDING) readonly buffer ranges_block { uint ranges[]; };
#if HAS(OBJECTS_HAVE_INDICES)
layout(std430, binding = OBJECTS_INDICES_BINDING) readonly buffer indices_block { uint indices[]; };
#define transform_of(in_chunk) indices[element_at(OBJECTS_INDICES_BINDING, in_chunk)]
#else
#define transform_of(in_chunk) (FIRST_OBJECT + (in_chunk))
#endif

#if HAS(ITEMS_HAVE_HISTORY)
#include "shaders/query/cluster_history.glsl"

// For each phase: 1 + the instance's level, or 0 if it had no items, and its first item.
layout(std430, binding = CLUSTER_ENTRIES_BINDING) buffer entries_block { uvec2 entries[]; };
#define entry_of(in_chunk, phase) \
    entries[element_at(CLUSTER_ENTRIES_BINDING, in_chunk) / 2u + (phase)]

uvec2 other_phase_entry(uint in_chunk)
{
    bool follows_replay = replay_stamp == parameters.last_replay.serial &&
                          FIRST_OBJECT + in_chunk < parameters.last_replay.count;
    return HAS(ITEMS_ARE_REPLAYED) || follows_replay ? entry_of(in_chunk, OTHER_PHASE) : uvec2(0u);
}
#else
#define other_phase_entry(in_chunk) uvec2(0u)
#endif

// Instances with many clusters tend to lie side by side.
#define instance_of(thread) interleaved_item(thread, uint(QUERY_LOG2_SHORT_RUN))

#define ROW 16u
#define ROWS (uint(QUERY_THREADS) / ROW)
#define WORKGROUPS_PER_ROW 32768u

shared uint sizes[QUERY_THREADS], row_sizes[ROWS];
shared uint starts[QUERY_THREADS]; // of each instance's items, within the workgroup's
shared uint first_item, fitting_items;

// Every size here grows with the count, so the maximum over all workgroups is the right one.
void size_dispatches(uint item_count)
{
    uint runs = (item_count >> QUERY_LOG2_SHORT_RUN) + 1u;
    uint workgroups = max((item_count + uint(QUERY_THREADS) - 1u) / uint(QUERY_THREADS),
                          min(runs, parameters.busy_workgroups));
    atomicMax(workspace[WORKSPACE_ITEM_COUNT], item_count);
    atomicMax(workspace[WORKSPACE_WORKGROUPS], min(workgroups, WORKGROUPS_PER_ROW));
    atomicMax(workspace[WORKSPACE_WORKGROUPS + 1], (workgroups - 1u) / WORKGROUPS_PER_ROW + 1u);
    atomicMax(workspace[WORKSPACE_WORKGROUPS + 2], 1u);
}

void claim_items(uint count)
{
    first_item = count > 0u ? atomicAdd(workspace[HIZ_REPORT_CLUSTERS], count) : 0u;
    fitting_items = fitting_part(first_item, count, parameters.capacity);
    report(HIZ_REPORT_DROPPED, count - fitting_items);
    if (fitting_items > 0u || gl_WorkGroupID.x == 0u)
        size_dispatches(fitting_items > 0u ? first_item + fitting_items : 0u);
}

// All threads call this together. It returns the first of this thread's items.
uint place_items(uint count)
{
    if (THREAD < ROWS)
        row_sizes[THREAD] = 0u;
    synchronize();
    sizes[THREAD] = count;
    if (count > 0u)
        atomicAdd(row_sizes[THREAD / ROW], count);
    synchronize();
    uint start = 0u;
    for (uint row = 0u; row < ROWS; row++)
        start += row < THREAD / ROW ? row_sizes[row] : 0u;
    for (uint column = 0u; column < ROW; column++)
        start += column < THREAD % ROW ? sizes[THREAD / ROW * ROW + column] : 0u;
    starts[THREAD] = start;
    if (THREAD == uint(QUERY_THREADS - 1))
        claim_items(start + count);
    synchronize();
    return first_item + start;
}

void write_item(uint in_workgroup)
{
    uint owner = 0u;
    // Mesa unrolls only a loop that counts, and on llvmpipe all of a shader's loops share one limit.
    for (int bit = hiz_highest_bit(QUERY_THREADS) - 1; bit >= 0; bit--)
        owner += starts[owner + (1u << bit)] <= in_workgroup ? 1u << bit : 0u;
    if (in_workgroup < fitting_items)
        workspace[parameters.workspace.item_instances + first_item + in_workgroup] =
            FIRST_OBJECT + instance_of(owner);
}

// The threads share the work, since one instance may have most of the items. Each turn takes four,
// which keeps the largest capacity within llvmpipe's 65,535 iterations.
void write_items()
{
    for (uint first = THREAD; first < fitting_items; first += 4u * uint(QUERY_THREADS)) {
        write_item(first);
        write_item(first + uint(QUERY_THREADS));
        write_item(first + 2u * uint(QUERY_THREADS));
        write_item(first + 3u * uint(QUERY_THREADS));
    }
}

bool has_items(uint in_chunk)
{
    uint reason = results[element_at(EXPAND_RESULTS_BINDING, in_chunk)] >> PACKED_REASON_SHIFT;
    return (reason == HIZ_REASON_VISIBLE || reason == HIZ_REASON_ALREADY_DRAWN) &&
           level_of(FIRST_OBJECT + in_chunk) < parameters.workspace.level_count;
}

void main()
{
    uint in_chunk = instance_of(THREAD), instance = FIRST_OBJECT + in_chunk;
    bool exists = in_chunk < OBJECT_COUNT;
    uint level = 0u;
    uvec2 clusters = uvec2(0u), other = uvec2(0u);
    if (exists && has_items(in_chunk)) {
        other = other_phase_entry(in_chunk);
        // An instance keeps the level that the replay began to draw.
        if (!HAS(ITEMS_ARE_REPLAYED) && other.x - 1u < parameters.workspace.level_count)
            level_of(instance) = other.x - 1u;
        level = level_of(instance);
        clusters = checked_range(read_pair(ranges, EXPAND_RANGES_BINDING, level),
                                 parameters.workspace.cluster_count, HIZ_MAX_LEVEL_CLUSTERS);
    }
    uint first = place_items(clusters.y);
    if (clusters.y > 0u) {
        placement_of(instance, PLACEMENT_CLUSTER_OFFSET) = clusters.x - first;
        placement_of(instance, PLACEMENT_TRANSFORM) = transform_of(in_chunk);
    }
#if HAS(ITEMS_HAVE_HISTORY)
    if (clusters.y > 0u)
        placement_of(instance, PLACEMENT_HISTORY_OFFSET) =
            other.x == level + 1u ? other.y - first : NO_HISTORY;
    if (exists)
        entry_of(in_chunk, OWN_PHASE) = uvec2(clusters.y > 0u ? level + 1u : 0u, first);
#endif
    write_items();
}
