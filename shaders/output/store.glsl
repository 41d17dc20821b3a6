// Stores an object's packed result, either as it is or in one of the host's formats.
#include "shaders/core/kernel.glsl"
#include "shaders/output/packed.glsl"

// A kernel that serves only one view may define this as false.
#ifndef MAY_MERGE
#define MAY_MERGE true
#endif

layout(std430, binding = STORE_BINDING) buffer results_block { uint results[]; };

uint word_to_store(uint result)
{
    return min(result >> parameters.store.shift & parameters.store.mask, parameters.store.most);
}

// Merging keeps the lowest reason and every view's bit.
void store_result(uint object, uint result)
{
    uint at = element_at(STORE_BINDING, object);
    if (MAY_MERGE && parameters.store.merges) {
        uint earlier = results[at];
        result = (min(result, earlier) & ~PACKED_VIEWS) | ((result | earlier) & PACKED_VIEWS);
    }
    results[at] = word_to_store(result);
}
