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

// Rounds a bound on nearness up, past what the light's own depth arithmetic may lose.
float hiz_round_up(float bound)
{
    if (bound >= HIZ_HUGE)
        return HIZ_INFINITY;
    return bound + (abs(bound) * HIZ_ROUNDING + hiz_float(HIZ_AT_MARGIN));
}

// Window depths, from bounds on nearness and on its negative.
vec2 hiz_light_depths(float nearest, float farthest)
{
    vec2 farness = hiz_float(HIZ_AT_FAR_FARNESS) + vec2(-nearest, farthest);
    return hiz_float(HIZ_AT_DEPTH_SIGN) * farness;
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
    float start = hiz_round_up(footprint.unclamped_nearness);
    float farthest = hiz_round_up(hiz_decode(farthest_key));
    if (start < -farthest)
        return HIZ_REASON_OCCLUDED;

    uint nearest_key = hiz_cover_with_squares(box.layer + hiz_int(HIZ_AT_NEAREST_LAYER), texels);
    interval = hiz_light_depths(min(start, hiz_round_up(hiz_decode(nearest_key))), farthest);
    return HIZ_REASON_VISIBLE;
}
