// What every kernel starts with. It defines JOB_WORDS first.
#include "constants.glsl"
#include "jobs.h"

#define HIZ_TEXTURE_UNIT 0
#define HIZ_UNIFORM_BINDING 0

uniform uvec4 job[JOB_WORDS / 4];

#if INLINES_UNIFORMS
// A zero that the compiler cannot know keeps it from building an earlier job's words into the code.
#define job_vector(index) job[(index) + int(gl_NumWorkGroups.z >> 16)]
#else
#define job_vector(index) job[index]
#endif

#define job_word(at) job_vector((at) >> 2)[(at) & 3]
#define job_int(at) int(job_word(at))
#define job_flag(at) (job_word(at) != 0u)
#define job_float(at) uintBitsToFloat(job_word(at))
#define job_vec4(at) uintBitsToFloat(job_vector((at) >> 2))
#define job_mat4(at) \
    mat4(job_vec4(at), job_vec4((at) + 4), job_vec4((at) + 8), job_vec4((at) + 12))
#define job_ivec2(at) ivec2(job_int(at), job_int((at) + 1))

// The first word of an element of the array on a storage binding.
#define element_at(binding, index) \
    (job_word(JOB_ARRAYS + 2 * (binding)) + (index) * job_word(JOB_ARRAYS + 2 * (binding) + 1))

#define THREAD gl_LocalInvocationIndex
#define THREADS uint(GROUP_SIZE)
#define thread_in_rows(width) ivec2(THREAD % uint(width), THREAD / uint(width))
#define thread_in_grid(width) \
    (ivec2(gl_WorkGroupID.xy) * ivec2(width, GROUP_SIZE / (width)) + thread_in_rows(width))

#define synchronize() memoryBarrierShared(); barrier()
