// A caster against a litmap. Its keys hold the receivers' nearness to the light, unclamped and
// negated in the layers of the farthest. A key of 0 means that there is no receiver.
#include "footprint.glsl"
#include "lookup.glsl"

#define HIZ_INFINITY uintBitsToFloat(0x7f800000u)

hiz_view hiz_get_light_view(uint index)
{
    hiz_view view = hiz_get_view(index);
    view.built = index < hiz_word(HIZ_AT_BUILT_VIEWS) && hiz_flag(HIZ_AT_IS_LITMAP);
    return view;
}

// Turns a bound on nearness into one on farness, past what the light's own depth arithmetic may
// lose: an upper bound if `side` is 1, and a lower bound if it is -1.
float hiz_bound_farness(float nearness, float side)
{
    if (abs(nearness) >= HIZ_HUGE || (HIZ_IS_ENCODED && nearness <= HIZ_TINY))
        return side * HIZ_INFINITY;
    if (HIZ_IS_ENCODED)
        return hiz_depth_at(hiz_get_encoding(), HIZ_NEAREST_W / nearness, side) -
               HIZ_FARNESS_TO_DEPTH;
    float error = abs(nearness) * HIZ_ROUNDING + hiz_float(HIZ_AT_MARGIN);
    return hiz_float(HIZ_AT_FAR_FARNESS) - (nearness - side * error);
}

uint hiz_judge_caster(hiz_box box, out vec2 interval)
{
    interval = vec2(0.0);
    if (!box.trusted) {
        interval = vec2(-HIZ_INFINITY, HIZ_INFINITY);
        interval = hiz_float(HIZ_AT_DEPTH_SIGN) < 0.0 ? interval.yx : interval;
        return HIZ_REASON_VISIBLE;
    }
    hiz_footprint footprint = hiz_bound(box);
    if (hiz_is_off_screen(footprint, box.padding))
        return HIZ_REASON_OUTSIDE;

    ivec4 texels = hiz_pixels(footprint, box.padding);
    uint farthest_key = hiz_cover_with_squares(box.layer, texels);
    if (farthest_key == 0u)
        return HIZ_REASON_OCCLUDED;
    float start = hiz_bound_farness(footprint.unclamped_nearness, -1.0);
    float farthest = hiz_bound_farness(-hiz_decode(farthest_key), 1.0);
    if (start > farthest)
        return HIZ_REASON_OCCLUDED;

    uint nearest_key = hiz_cover_with_squares(box.layer + hiz_int(HIZ_AT_NEAREST_LAYER), texels);
    float nearest = max(start, hiz_bound_farness(hiz_decode(nearest_key), -1.0));
    interval = hiz_float(HIZ_AT_DEPTH_SIGN) * vec2(nearest, farthest);
    return HIZ_REASON_VISIBLE;
}
