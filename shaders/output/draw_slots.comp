// Copies each object's draw command to its own slot, with no instances unless it is visible.
#include "shaders/output/parameters.h"
#define PARAMETERS hiz_draw_slots_parameters
#include "shaders/core/kernel.glsl"

#define INSTANCE_COUNT_WORD 1u

layout(local_size_x = WORKGROUP_SIZE) in;
layout(std430, binding = 0) readonly buffer packed_block { uint packed_results[]; };
layout(std430, binding = 1) writeonly buffer commands_block { uint commands[]; };
layout(std430, binding = 2) readonly buffer templates_block { uint templates[]; };

void main()
{
    uint first = gl_WorkGroupID.x * THREADS, words = parameters.command_words;
    for (uint i = THREAD; i < min(OBJECT_COUNT - first, THREADS) * words; i += THREADS) {
        uint object = first + i / words, word = i % words;
        bool is_dropped = word == INSTANCE_COUNT_WORD &&
                          (packed_results[element_at(0, object)] & PACKED_VIEWS) == 0u;
        commands[element_at(1, object) + word] =
            is_dropped ? 0u : templates[element_at(2, object) + word];
    }
}
