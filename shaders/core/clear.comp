// Zeroes every word of each element of an array.
#include "shaders/core/parameters.h"
#define PARAMETERS hiz_clear_parameters
#include "shaders/core/kernel.glsl"

layout(local_size_x = WORKGROUP_SIZE) in;
layout(std430, binding = 0) writeonly buffer words_block { uint words[]; };

void main()
{
    for (uint i = 0u; i < uint(CLEAR_ELEMENTS_PER_THREAD); i++) {
        uint index = (gl_WorkGroupID.x * uint(CLEAR_ELEMENTS_PER_THREAD) + i) * THREADS + THREAD;
        uint size = index < OBJECT_COUNT ? parameters.element_words : 0u;
        for (uint word = 0u; word < size; word++)
            words[element_at(0, index) + word] = 0u;
    }
}
