// libhiz's visibility test. The library's kernels and the host's shaders both run this text.
//
// For hosts: hiz_box_visible(), hiz_sprite_visible(), hiz_caster_interval() and the hiz_test_*()
// functions at the end. Other names that start with hiz_ or HIZ_ are private and may change.
#include "shaders/visibility/caster.glsl"
#include "shaders/visibility/descent.glsl"
#include "shaders/visibility/views.glsl"

// In place of a reason: only a descent can tell.
#define HIZ_UNDECIDED 7u

bool hiz_is_too_small(hiz_box box, hiz_footprint footprint, float min_size)
{
    vec2 size = footprint.high - footprint.low + 2.0 * box.padding;
    return min_size > 0.0 && max(size.x, size.y) < min_size;
}

// One ray settles most visible boxes, and most of those whose rectangle is a single pixel.
uint hiz_cast_ray(hiz_box box, vec4 pixels, float reach)
{
    hiz_ray ray = hiz_aim_at(box, pixels);
    if (pixels.xy == pixels.zw && hiz_ray_misses(box, ray, reach))
        return HIZ_REASON_OCCLUDED;
    return hiz_ray_shows(box, ray) ? HIZ_REASON_VISIBLE : HIZ_UNDECIDED;
}

// For a box that its rectangle does not hide: settles it without a descent, if that is cheap.
uint hiz_refine(hiz_box box, hiz_footprint footprint, vec4 rectangle, float reach, bool is_exact)
{
    // A descent cannot help a box that touches the eye or, below EXACT, lies within one cell.
    ivec4 cells = ivec4(rectangle) >> hiz_pyramid.finest_descent_level;
    uint reason = HIZ_UNDECIDED;
    if (footprint.least_w == 0.0)
        reason = HIZ_REASON_VISIBLE;
    else if (is_exact)
        reason = hiz_cast_ray(box, rectangle, reach);
    else if (cells.xy == cells.zw || hiz_corner_or_center_shows(box))
        reason = HIZ_REASON_VISIBLE;
    return reason;
}

// Tests the frustum and the bounding rectangle. Only TIGHT and EXACT leave boxes undecided.
uint hiz_constant_time_test(hiz_box box, hiz_footprint footprint, uint precision_level,
                            float min_size)
{
    if (!box.is_valid)
        return HIZ_REASON_VISIBLE;
    if (hiz_is_off_screen(footprint, box.padding))
        return HIZ_REASON_OUTSIDE;
    bool is_coarse = precision_level == HIZ_PRECISION_COARSE;
    bool is_exact = precision_level == HIZ_PRECISION_EXACT;
    float reach = is_exact ? hiz_exact_reach(footprint, box.padding) : 0.0;
    vec4 rectangle =
        is_exact ? hiz_sample_rectangle(footprint, reach) : hiz_rectangle(footprint, box.padding);
    bool has_no_sample = is_exact && any(greaterThan(rectangle.xy, rectangle.zw));
    if (has_no_sample || hiz_is_too_small(box, footprint, min_size))
        return HIZ_REASON_TOO_SMALL;
    uint key_to_show = hiz_key_to_show(footprint.nearness);
    if (hiz_is_rectangle_hidden(box.layer, rectangle, key_to_show, is_coarse))
        return HIZ_REASON_OCCLUDED;
    return is_coarse || precision_level == HIZ_PRECISION_FAST
               ? HIZ_REASON_VISIBLE
               : hiz_refine(box, footprint, rectangle, reach, is_exact);
}

uint hiz_full_test(hiz_box box, uint precision_level)
{
    hiz_footprint footprint = hiz_footprint_of(box);
    uint reason = hiz_constant_time_test(box, footprint, precision_level, 0.0);
    return reason == HIZ_UNDECIDED ? hiz_descend_alone(box, footprint, precision_level) : reason;
}

// Each hiz_test_*() returns a HIZ_REASON_*. Positions are in the world and padding is in pixels.

uint hiz_test_box(vec3 low, vec3 high, uint precision_level, uint view, float padding)
{
    hiz_box box = hiz_project_corners(hiz_get_view(view), low, high, padding);
    return hiz_full_test(box, precision_level);
}

uint hiz_test_oriented_box(vec3 low, vec3 high, mat4 object_to_world, uint precision_level,
                           uint view, float padding)
{
    hiz_box box = hiz_project_oriented(hiz_get_view(view), 0.5 * (low + high), 0.5 * (high - low),
                                       false, object_to_world, padding);
    return hiz_full_test(box, precision_level);
}

uint hiz_test_sphere(vec3 center, float radius, uint precision_level, uint view, float padding)
{
    hiz_view seen_from = hiz_get_view(view);
    hiz_box sphere = hiz_project_aligned(seen_from, hiz_subtract_origin(seen_from, center),
                                         vec3(radius), true, padding);
    return hiz_full_test(sphere, precision_level);
}

// A sprite is a square of `size` pixels about a point, so its rectangle needs no descent.
uint hiz_test_sprite(vec3 position, float size, uint view)
{
    hiz_view seen_from = hiz_get_view(view);
    hiz_box point = hiz_project_aligned(seen_from, hiz_subtract_origin(seen_from, position),
                                        vec3(0.0), false, hiz_sprite_padding(size));
    return hiz_constant_time_test(point, hiz_footprint_of(point), HIZ_PRECISION_FAST, 0.0);
}

bool hiz_box_visible(vec3 low, vec3 high)
{
    return hiz_test_box(low, high, HIZ_PRECISION_DEFAULT, 0u, 0.0) == HIZ_REASON_VISIBLE;
}

bool hiz_sprite_visible(vec3 position, float size)
{
    return hiz_test_sprite(position, size, 0u) == HIZ_REASON_VISIBLE;
}

// With a litmap bound: whether the caster is kept, and its interval as in hiz_caster_desc.
bool hiz_caster_interval(vec3 low, vec3 high, uint view, out vec2 interval)
{
    hiz_box box =
        hiz_project_corners(hiz_get_light_view(view), low, high, hiz_pyramid.caster_padding);
    return hiz_cull_caster(box, interval) == HIZ_REASON_VISIBLE;
}
