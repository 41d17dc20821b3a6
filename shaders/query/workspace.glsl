// The workspace, which instancing.h describes. Its kernels have QUERY_THREADS threads.
#include "shaders/core/kernel.glsl"

layout(local_size_x = QUERY_THREADS) in;
layout(std430, binding = WORKSPACE_BINDING) buffer workspace_block { uint workspace[]; };

#define mesh_of(instance) workspace[parameters.workspace.meshes + (instance)]
#define level_of(instance) workspace[parameters.workspace.levels + (instance)]
#define placement_of(instance, word) \
    workspace[parameters.workspace.placements + PLACEMENT_WORDS * (instance) + (word)]
#define batch_size(batch) workspace[parameters.workspace.batch_sizes + (batch)]
#define batch_base(batch) workspace[parameters.workspace.batch_bases + (batch)]

void report(int word, uint count)
{
    if (count != 0u)
        atomicAdd(workspace[word], count);
}

// Reads an element of two words, such as a range.
#define read_pair(array, binding, index) \
    uvec2(array[element_at(binding, index)], array[element_at(binding, index) + 1u])

bool is_within(uvec2 range, uint table_size)
{
    return range.y == 0u || (range.x < table_size && range.y <= table_size - range.x);
}

// A bad range is reported, and becomes empty.
uvec2 checked_range(uvec2 range, uint table_size, uint longest)
{
    bool is_good = is_within(range, table_size) && range.y <= longest;
    report(HIZ_REPORT_BAD_RANGES, uint(!is_good));
    return is_good ? range : uvec2(0u);
}

// How many of `count` elements from `first` on lie within the capacity.
uint fitting_part(uint first, uint count, uint capacity)
{
    return min(count, capacity - min(first, capacity));
}
