// Splits one view's answers for casters into verdicts and the host's intervals.
#define JOB_WORDS INTERVALS_WORDS
#include "verdicts.glsl"

layout(local_size_x = GROUP_SIZE) in;
layout(std430, binding = 1) readonly buffer answers_block { uint answers[]; };
layout(std430, binding = 2) writeonly buffer intervals_block { uint intervals[]; };

void main()
{
    uint object = gl_GlobalInvocationID.x;
    if (object >= job_word(JOB_COUNT))
        return;
    uint from = element_at(1, object), to = element_at(2, object) + 2u * job_word(STORE_VIEW);
    if (job_flag(INTERVALS_HAS_VERDICTS))
        store_verdict(object, answers[from]);
    if (job_flag(INTERVALS_ARE_WANTED)) {
        intervals[to] = answers[from + 1u];
        intervals[to + 1u] = answers[from + 2u];
    }
}
