// What every kernel includes, after it has defined PARAMETERS as the name of its struct.
#include "shaders/gpu/variant.glsl"
#include "shaders/gpu/parameters.glsl"
#include "shaders/core/constants.glsl"

#ifndef HIZ_TEXTURE_UNIT
#define HIZ_TEXTURE_UNIT 0
#endif
#define HIZ_UNIFORM_BINDING 0

#define FIRST_OBJECT parameters.dispatch.first_object
#define OBJECT_COUNT parameters.dispatch.object_count

// The first word of an element of the array on a storage binding.
#define element_at(binding, index) \
    (parameters.dispatch.array_starts[(binding) / 4][(binding) % 4] + \
     (index) * parameters.dispatch.array_strides[(binding) / 4][(binding) % 4])

#define THREAD gl_LocalInvocationIndex
#define THREADS uint(WORKGROUP_SIZE)

// A long indirect dispatch is folded into rows.
#define WORKGROUP_INDEX (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x)
#define WORKGROUP_COUNT (gl_NumWorkGroups.y * gl_NumWorkGroups.x)

// Deals items out to the workgroups in short runs. Neighbouring items tend to be equally hard, so
// one long run could leave a single workgroup with all of the work.
uint interleaved_item(uint thread, uint log2_run)
{
    uint run = (thread >> log2_run) * WORKGROUP_COUNT + WORKGROUP_INDEX;
    return run << log2_run | (thread & ((1u << log2_run) - 1u));
}

// A thread's position when each workgroup is laid out in rows of `width` threads.
#define thread_in_workgroup(width) ivec2(THREAD % uint(width), THREAD / uint(width))
#define thread_in_grid(width) \
    (ivec2(gl_WorkGroupID.xy) * ivec2(width, WORKGROUP_SIZE / (width)) + thread_in_workgroup(width))

#define synchronize() memoryBarrierShared(); barrier()
