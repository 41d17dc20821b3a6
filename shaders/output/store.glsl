// Writes one view's answer for an object, as a packed result or directly as the host's own result.
#include "shaders/core/kernel.glsl"

// A kernel that serves only one view may define this as false.
#ifndef MAY_MERGE
#define MAY_MERGE true
#endif

layout(std430, binding = STORE_BINDING) buffer results_block { uint results[]; };

// Marks a result that awaits the descent. The rest of its word stays as an earlier view wrote it.
#define AWAITS_DESCENT 0x80000000u

// Merging keeps the lowest reason and every view's bit.
void store_result(uint object, uint reason)
{
    uint at = element_at(STORE_BINDING, object);
    uint word = reason == HIZ_REASON_VISIBLE ? parameters.store.visible_word
                                             : reason * parameters.store.reason_scale;
    if (MAY_MERGE && parameters.store.merges) {
        uint earlier = results[at] & ~AWAITS_DESCENT;
        word = (min(word, earlier) & ~PACKED_VIEWS) | ((word | earlier) & PACKED_VIEWS);
    }
    results[at] = word;
}

void defer_result(uint object)
{
    uint at = element_at(STORE_BINDING, object);
    bool merges = MAY_MERGE && parameters.store.merges;
    results[at] = (merges ? results[at] : parameters.store.visible_word) | AWAITS_DESCENT;
}

bool is_deferred(uint object)
{
    return results[element_at(STORE_BINDING, object)] >= AWAITS_DESCENT;
}
