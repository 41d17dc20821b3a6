// Makes packed results, which parameters.h describes.
#include "shaders/core/constants.glsl"

uint pack_views(uint views, uint reason_if_none)
{
    return (views != 0u ? HIZ_REASON_VISIBLE : reason_if_none) << PACKED_REASON_SHIFT | views;
}

uint pack_reason(uint reason, uint view)
{
    return reason << PACKED_REASON_SHIFT | (reason == HIZ_REASON_VISIBLE ? 1u << view : 0u);
}
