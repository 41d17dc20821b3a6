// Zeroes every word of each element.
#define JOB_WORDS CLEAR_WORDS
#include "job.glsl"

layout(local_size_x = GROUP_SIZE) in;
layout(std430, binding = 0) writeonly buffer words_block { uint words[]; };

void main()
{
    for (uint i = 0u; i < uint(CLEAR_PER_THREAD); i++) {
        uint index = (gl_WorkGroupID.x * uint(CLEAR_PER_THREAD) + i) * THREADS + THREAD;
        uint size = index < job_word(JOB_COUNT) ? job_word(CLEAR_ELEMENT_WORDS) : 0u;
        for (uint word = 0u; word < size; word++)
            words[element_at(0, index) + word] = 0u;
    }
}
