// Turns verdicts into the host's result words.
#define JOB_WORDS RESULTS_WORDS
#include "job.glsl"

#define RESULT_REASON 2u
#define RESULT_VIEW_BITS 3u

layout(local_size_x = GROUP_SIZE) in;
layout(std430, binding = 0) readonly buffer verdicts_block { uint verdicts[]; };
layout(std430, binding = 1) writeonly buffer results_block { uint results[]; };
// Tells a read-back that the last dispatch ran.
layout(std430, binding = 2) writeonly buffer stamp_block { uint stamp[]; };

void main()
{
    uint object = gl_GlobalInvocationID.x;
    if (object >= job_word(JOB_COUNT))
        return;
    uint verdict = verdicts[element_at(0, object)], views = verdict & VERDICT_VIEWS;
    uint format = job_word(RESULTS_FORMAT);
    results[element_at(1, object)] = format == RESULT_REASON      ? verdict >> VERDICT_SHIFT
                                     : format == RESULT_VIEW_BITS ? views
                                                                  : min(views, 1u);
    if (job_flag(RESULTS_STAMP) && job_word(JOB_START) + object == job_word(RESULTS_LAST))
        stamp[element_at(2, 0u)] = job_word(RESULTS_STAMP);
}
