// Gives each batch its part of the instance list, and writes its command. Its size is then the
// number of its items that fit.
#include "shaders/query/instancing.h"
#define PARAMETERS hiz_batch_parameters
#include "shaders/query/workspace.glsl"

layout(std430, binding = COMMANDS_TEMPLATES_BINDING) readonly buffer templates_block {
    uint templates[];
};
layout(std430, binding = COMMANDS_BINDING) writeonly buffer commands_block { uint commands[]; };
#if HAS(COMMANDS_HAVE_BASES)
layout(std430, binding = COMMANDS_BASES_BINDING) writeonly buffer bases_block { uint bases[]; };
#elif HAS(COMMANDS_HAVE_RANGES)
layout(std430, binding = COMMANDS_BASES_BINDING) readonly buffer ranges_block { uint ranges[]; };
#endif

#define NO_SLOT 0xffffffffu

#if HAS(COMMANDS_HAVE_GROUPS)
layout(std430, binding = COMMANDS_GROUPS_BINDING) readonly buffer groups_block { uint groups[]; };
layout(std430, binding = COMMANDS_GROUP_RANGES_BINDING) readonly buffer group_ranges_block {
    uint group_ranges[];
};
#define group_of(in_chunk) groups[element_at(COMMANDS_GROUPS_BINDING, in_chunk)]
#define slots_of(group) read_pair(group_ranges, COMMANDS_GROUP_RANGES_BINDING, group)
#else
#define group_of(in_chunk) 0u
#define slots_of(group) uvec2(0u, parameters.template_count)
#endif

#if HAS(COMMANDS_ARE_COMPACTED)
layout(std430, binding = COMMANDS_COUNTS_BINDING) writeonly buffer counts_block { uint counts[]; };

#define group_size(group) workspace[parameters.workspace.group_sizes + (group)]

shared bool is_last;

uint claim_slot(uint in_chunk)
{
    uint group = group_of(in_chunk);
    if (group >= parameters.group_count) {
        report(HIZ_REPORT_BAD_INDICES, 1u);
        return NO_SLOT;
    }
    uvec2 slots = checked_range(slots_of(group), parameters.template_count, NO_SLOT);
    uint rank = atomicAdd(group_size(group), 1u);
    return rank < slots.y ? slots.x + rank : NO_SLOT;
}

// No workgroup waits for another: whichever finishes last writes the counts.
void write_counts_if_last()
{
    memoryBarrierBuffer();
    synchronize();
    if (THREAD == 0u)
        is_last = atomicAdd(workspace[WORKSPACE_FINISHED], 1u) ==
                  (parameters.template_count - 1u) / uint(QUERY_THREADS);
    synchronize();
    for (uint group = THREAD; is_last && group < parameters.group_count;
         group += uint(QUERY_THREADS)) {
        uvec2 slots = slots_of(group);
        counts[element_at(COMMANDS_COUNTS_BINDING, group)] =
            is_within(slots, parameters.template_count)
                ? min(atomicAdd(group_size(group), 0u), slots.y)
                : 0u;
    }
}
#endif

// Returns the batch's first place in the instance list, and how many places it gets.
uvec2 claim_places(uint in_chunk, uint size)
{
    uint first = atomicAdd(workspace[HIZ_REPORT_ENTRIES], size);
#if HAS(COMMANDS_HAVE_RANGES)
    uvec2 range = checked_range(read_pair(ranges, COMMANDS_BASES_BINDING, in_chunk),
                                parameters.capacity, parameters.capacity);
    return uvec2(range.x, min(size, range.y));
#else
    return uvec2(min(first, parameters.capacity), fitting_part(first, size, parameters.capacity));
#endif
}

void write_command(uint in_chunk, uint slot, uvec2 places)
{
    uint from = element_at(COMMANDS_TEMPLATES_BINDING, in_chunk);
    uint to = element_at(COMMANDS_BINDING, slot);
    uint base_word = min(parameters.command_words - 1u, 4u);
    for (uint word = 0u; word < parameters.command_words; word++) {
        bool is_base = word == base_word && !HAS(COMMANDS_HAVE_BASES | COMMANDS_HAVE_RANGES);
        commands[to + word] = word == 1u ? places.y : is_base ? places.x : templates[from + word];
    }
#if HAS(COMMANDS_HAVE_BASES)
    bases[element_at(COMMANDS_BASES_BINDING, slot)] = places.x;
#endif
}

void write_batch(uint in_chunk)
{
    uint batch = FIRST_OBJECT + in_chunk, size = batch_size(batch), slot = batch;
    uvec2 places = size > 0u ? claim_places(in_chunk, size) : uvec2(0u);
#if HAS(COMMANDS_ARE_COMPACTED)
    slot = places.y > 0u ? claim_slot(in_chunk) : NO_SLOT;
#endif
    if (slot != NO_SLOT)
        write_command(in_chunk, slot, places);
    uint fitting = slot != NO_SLOT ? places.y : 0u;
    report(HIZ_REPORT_DROPPED, size - fitting);
    batch_base(batch) = places.x;
    batch_size(batch) = fitting;
}

void main()
{
    if (gl_GlobalInvocationID.x < OBJECT_COUNT)
        write_batch(gl_GlobalInvocationID.x);
#if HAS(COMMANDS_ARE_COMPACTED)
    write_counts_if_last();
#endif
}
