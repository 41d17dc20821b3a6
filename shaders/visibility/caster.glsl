// Tests a shadow caster against a litmap. A caster matters only if a receiver lies behind it, as
// the light sees them, and then only between the nearest and the farthest receiver under it.
//
// A litmap's keys hold the receivers' nearness to the light, unclamped, and negated in the layers
// of the farthest. A key of 0 means that there is no receiver.
#include "shaders/visibility/depth_test.glsl"
#include "shaders/visibility/footprint.glsl"
#include "shaders/visibility/rectangle.glsl"

#define HIZ_INFINITY uintBitsToFloat(0x7f800000u)

// Turns a nearness into a bound on farness that allows for the rounding of the light's own depth:
// an upper bound if `side` is 1, and a lower bound if it is -1.
float hiz_bound_farness(float nearness, float side)
{
    if (abs(nearness) >= HIZ_HUGE || (HIZ_IS_ENCODED && nearness <= HIZ_TINY))
        return side * HIZ_INFINITY;
    if (HIZ_IS_ENCODED)
        return hiz_depth_at(hiz_pyramid.depth, HIZ_NEAREST_W / nearness, side) -
               HIZ_FARNESS_TO_DEPTH;
    float error = abs(nearness) * HIZ_ROUNDING + hiz_pyramid.depth.margin;
    return hiz_pyramid.depth.far_farness - (nearness - side * error);
}

uint hiz_cull_caster(hiz_box box, out vec2 interval)
{
    interval = vec2(0.0);
    if (!box.is_valid) {
        interval = vec2(-HIZ_INFINITY, HIZ_INFINITY);
        interval = hiz_pyramid.depth.farness_sign < 0.0 ? interval.yx : interval;
        return HIZ_REASON_VISIBLE;
    }
    hiz_footprint footprint = hiz_footprint_of(box);
    if (hiz_is_off_screen(footprint, box.padding))
        return HIZ_REASON_OUTSIDE;

    ivec4 texels = hiz_pixels(footprint, box.padding);
    uint farthest_key = hiz_key_of_four_squares(box.layer, texels);
    if (farthest_key == 0u)
        return HIZ_REASON_OCCLUDED;
    float start = hiz_bound_farness(footprint.unclamped_nearness, -1.0);
    float farthest = hiz_bound_farness(-hiz_from_key(farthest_key), 1.0);
    if (start > farthest)
        return HIZ_REASON_OCCLUDED;

    uint nearest_key = hiz_key_of_four_squares(box.layer + hiz_pyramid.nearest_layer, texels);
    float nearest = max(start, hiz_bound_farness(hiz_from_key(nearest_key), -1.0));
    interval = hiz_pyramid.depth.farness_sign * vec2(nearest, farthest);
    return HIZ_REASON_VISIBLE;
}
