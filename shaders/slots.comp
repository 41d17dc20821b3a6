// Copies each object's draw command to its own slot, with no instances unless it is visible.
#define JOB_WORDS SLOTS_WORDS
#include "job.glsl"

#define INSTANCE_COUNT_WORD 1u

layout(local_size_x = GROUP_SIZE) in;
layout(std430, binding = 0) readonly buffer verdicts_block { uint verdicts[]; };
layout(std430, binding = 1) writeonly buffer commands_block { uint commands[]; };
layout(std430, binding = 2) readonly buffer templates_block { uint templates[]; };

void main()
{
    uint first = gl_WorkGroupID.x * THREADS, words = job_word(SLOTS_COMMAND_WORDS);
    for (uint i = THREAD; i < min(job_word(JOB_COUNT) - first, THREADS) * words; i += THREADS) {
        uint object = first + i / words, word = i % words;
        bool is_dropped = word == INSTANCE_COUNT_WORD &&
                          (verdicts[element_at(0, object)] & VERDICT_VIEWS) == 0u;
        commands[element_at(1, object) + word] =
            is_dropped ? 0u : templates[element_at(2, object) + word];
    }
}
