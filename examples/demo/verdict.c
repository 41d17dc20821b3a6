#include "examples/demo/verdict.h"

#include <hiz.h>

const verdict_style verdict_styles[VERDICT_COUNT] = {
    [VERDICT_KEPT] = {"kept", 0xffc247},
    [VERDICT_HIDDEN] = {"hidden", 0x4f8fe0},
    [VERDICT_OUTSIDE] = {"outside", 0x596070},
    [VERDICT_WRONG] = {"wrongly hidden", 0xff3b5c},
};

verdict verdict_of(uint32_t reason)
{
    switch (reason) {
    case HIZ_REASON_VISIBLE:
    case HIZ_REASON_ALREADY_DRAWN:
        return VERDICT_KEPT;
    case HIZ_REASON_OCCLUDED:
    case HIZ_REASON_TOO_SMALL:
        return VERDICT_HIDDEN;
    case HIZ_REASON_OUTSIDE:
        return VERDICT_OUTSIDE;
    default:
        return VERDICT_WRONG;
    }
}

verdict_counts verdicts_count(const uint32_t *reasons, uint32_t count)
{
    verdict_counts counts = {0};
    for (uint32_t i = 0; i < count; i++)
        counts.of[verdict_of(reasons[i])]++;
    return counts;
}
