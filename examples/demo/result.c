#include "examples/demo/result.h"

#include <hiz.h>

const result_style result_styles[RESULT_COUNT] = {
    [RESULT_KEPT] = {"kept", 0xffc247},
    [RESULT_HIDDEN] = {"hidden", 0x4f8fe0},
    [RESULT_OUTSIDE] = {"outside", 0x596070},
    [RESULT_WRONG] = {"wrongly hidden", 0xff3b5c},
};

cull_result result_of(uint32_t reason)
{
    switch (reason) {
    case HIZ_REASON_VISIBLE:
    case HIZ_REASON_ALREADY_DRAWN:
        return RESULT_KEPT;
    case HIZ_REASON_OCCLUDED:
    case HIZ_REASON_TOO_SMALL:
        return RESULT_HIDDEN;
    case HIZ_REASON_OUTSIDE:
        return RESULT_OUTSIDE;
    default:
        return RESULT_WRONG;
    }
}

result_counts results_count(const uint32_t *reasons, uint32_t count)
{
    result_counts counts = {0};
    for (uint32_t i = 0; i < count; i++)
        counts.of[result_of(reasons[i])]++;
    return counts;
}
