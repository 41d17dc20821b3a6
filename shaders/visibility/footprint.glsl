// Bounds a box on screen by a rectangle and its greatest nearness.
//
// Nearly every bound here has one form. If no point of the box has x - a * w greater than e, and
// none has a w below least_w, then none has x / w greater than a + e / least_w. That holds for any
// guess a, and a good guess makes e small.
#include "shaders/visibility/frustum.glsl"

// A box counts as small if its distance is this many times its radius.
#define HIZ_SMALL 24.0

struct hiz_footprint {
    vec2 low, high; // far off screen if any plane of the frustum cuts the whole box off
    float nearness; // the greatest, from 0 to 1: depth clamp draws what lies outside at those ends
    float unclamped_nearness;
    float least_w; // of the part that can be drawn; 0 if that may touch the eye
};

// How far a vector lies from the line of sight through the screen position `at`, in x and in y.
vec2 hiz_offset_from(vec4 vector, vec2 at)
{
    return vector.xy - at * vector.w;
}

// The most by which that offset differs between the box's centre and any of its points.
vec2 hiz_offset_radius(hiz_box box, vec2 at, vec2 error)
{
    return error + abs(hiz_offset_from(box.axes[0], at)) * box.extent.x +
           abs(hiz_offset_from(box.axes[1], at)) * box.extent.y +
           abs(hiz_offset_from(box.axes[2], at)) * box.extent.z;
}

// How w changes on the way to the end of an axis that lies further right, and further up.
vec2 hiz_w_change(vec4 axis, float extent, vec2 at)
{
    uvec2 signs = floatBitsToUint(hiz_offset_from(axis, at)) & 0x80000000u;
    return uintBitsToFloat(signs ^ floatBitsToUint(axis.w * extent));
}

// With the projected centre as the guess, the rectangle is too large only by the ratio of the box's
// greatest w to its least, which will do for a small box. For a large box, each side's guess is the
// projection of the corner that lies furthest that way.
vec4 hiz_bound_sides(hiz_box box, vec2 error, float inverse_least_w, bool is_small)
{
    vec2 middle = box.center.xy * (1.0 / box.center.w);
    vec2 radius = hiz_offset_radius(box, middle, error);
    vec2 low = middle - radius * inverse_least_w, high = middle + radius * inverse_least_w;
    if (!is_small) {
        vec2 w_change = hiz_w_change(box.axes[0], box.extent.x, middle) +
                        hiz_w_change(box.axes[1], box.extent.y, middle) +
                        hiz_w_change(box.axes[2], box.extent.z, middle);
        low = middle - radius / (box.center.w - w_change);
        high = middle + radius / (box.center.w + w_change);
        vec2 past_low = hiz_offset_radius(box, low, error) - hiz_offset_from(box.center, low);
        vec2 past_high = hiz_offset_radius(box, high, error) + hiz_offset_from(box.center, high);
        low -= max(past_low, 0.0) * inverse_least_w;
        high += max(past_high, 0.0) * inverse_least_w;
    }
    return vec4(low, high);
}

// For a box that reaches behind the eye. Clipping to the frustum often gives it a positive least w,
// and then interval arithmetic bounds each coordinate. Otherwise it covers the whole screen.
hiz_footprint hiz_clipped_footprint(hiz_box box)
{
    bool is_outside = false;
    float least_w = 0.0;
    // The loop goes through bits, because NVIDIA's compiler takes long to unroll one that counts.
    for (int bits = (1 << min(hiz_plane_count(), HIZ_PLANE_FAR)) - 1; bits != 0; bits &= bits - 1) {
        vec4 plane = hiz_clip_plane(hiz_lowest_bit(bits), box.padding);
        least_w = max(least_w, hiz_least_w_inside(box, plane, is_outside));
    }
    hiz_footprint footprint = hiz_footprint(vec2(-HIZ_HUGE), vec2(HIZ_HUGE), 1.0, HIZ_HUGE, 0.0);
    if (least_w > HIZ_TINY) {
        vec4 radius = hiz_radius(box), least = box.center - radius, most = box.center + radius;
        vec2 scale = 1.0 / vec2(least_w, most.w);
        float nearness = max(most.z * scale.x, most.z * scale.y);
        footprint = hiz_footprint(min(least.xy * scale.x, least.xy * scale.y),
                                  max(most.xy * scale.x, most.xy * scale.y),
                                  clamp(nearness, 0.0, 1.0), nearness, least_w);
    }
    footprint.low.x = is_outside ? HIZ_HUGE : footprint.low.x;
    return footprint;
}

// The greatest z - guess * w over the box, or with a `side` of -1 the greatest of its negative.
// An oblique near plane makes z and w vary together, so bounding them apart would be loose.
float hiz_nearness_past(hiz_box box, float guess, float side)
{
    vec3 slopes = vec3(box.axes[0].z, box.axes[1].z, box.axes[2].z) -
                  guess * vec3(box.axes[0].w, box.axes[1].w, box.axes[2].w);
    return side * (box.center.z - guess * box.center.w) + dot(abs(slopes), box.extent) +
           (box.error.z + abs(guess) * box.error.w);
}

hiz_footprint hiz_box_footprint(hiz_box box)
{
    // This is hiz_radius() for z and w alone, since x and y would only take up registers.
    vec2 radius = box.error.zw + abs(box.axes[0].zw) * box.extent.x +
                  abs(box.axes[1].zw) * box.extent.y + abs(box.axes[2].zw) * box.extent.z;
    float most_z = box.center.z + radius.x;
    float least_w = box.center.w - radius.y, most_w = box.center.w + radius.y;
    bool is_before_near = hiz_nearness_past(box, hiz_pyramid.depth.near_nearness, -1.0) < 0.0;
    bool is_cut_off =
        most_w < 0.0 || (!HIZ_IS_CLAMPED && (most_z < 0.0 || is_before_near));
    hiz_footprint footprint;
    if (least_w > 2.0 * box.error.w + HIZ_TINY || is_cut_off) {
        float scale = 1.0 / least_w, middle = box.center.z * (1.0 / box.center.w);
        float nearness = middle + max(hiz_nearness_past(box, middle, 1.0), 0.0) * scale;
        float unclamped = most_z < 0.0 ? min(nearness, most_z / most_w) : nearness;
        // An error in w moves a point most where it is furthest out, at the edge of the screen.
        vec2 error = box.error.xy + (hiz_pyramid.edge + box.padding) * box.error.w;
        bool is_small = HIZ_SMALL * radius.y < least_w;
        vec4 sides = hiz_bound_sides(box, error, scale, is_small || is_cut_off);
        footprint = hiz_footprint(vec2(is_cut_off ? HIZ_HUGE : sides.x, sides.y), sides.zw,
                                  clamp(nearness, 0.0, 1.0), unclamped, least_w);
    } else {
        footprint = hiz_clipped_footprint(box);
    }
    return footprint;
}

// Bounds x / w, y / w and z / w over a sphere by `middle`, give or take `radius`. The projected
// centre is the guess, which will do for a small sphere. For a large one, the planes that touch it
// are the roots of a quadratic.
void hiz_bound_sphere(hiz_box sphere, vec3 w_slopes, float w_square, float least_w, bool is_small,
                      out vec3 middle, out vec3 radius)
{
    float inverse_w = 1.0 / sphere.center.w, inverse_least_w = 1.0 / least_w;
    middle = sphere.center.xyz * inverse_w;
    mat3 slopes = mat3(sphere.axes) - outerProduct(middle, w_slopes);
    vec3 squares =
        HIZ_TINY_SQUARE + slopes[0] * slopes[0] + slopes[1] * slopes[1] + slopes[2] * slopes[2];
    vec3 error = sphere.error.xyz + abs(middle) * sphere.error.w;
    radius = (sphere.extent.x * sqrt(squares) + error) * inverse_least_w;
    if (!is_small && floatBitsToUint(radius.x + radius.y + radius.z) < floatBitsToUint(1e12)) {
        float size = sphere.extent.x * inverse_w;
        vec3 linear = size * (slopes * w_slopes);
        float leading = 1.0 - size * (size * w_square), scale = size / leading;
        middle -= linear * scale;
        radius = sqrt(linear * linear + squares * leading) * scale +
                 (error + radius * sphere.error.w) * inverse_least_w;
    }
}

// A cheap test that spares most of the small spheres in the eye's plane from being clipped.
bool hiz_is_beside_view(hiz_box box)
{
    vec4 radius = hiz_radius(box);
    vec2 reach = (hiz_pyramid.edge + box.padding) * (box.center.w + radius.w);
    return any(greaterThan(abs(box.center.xy) - radius.xy, reach));
}

hiz_footprint hiz_sphere_footprint(hiz_box sphere)
{
    vec3 w_slopes = vec3(sphere.axes[0].w, sphere.axes[1].w, sphere.axes[2].w);
    float w_square = HIZ_TINY_SQUARE + dot(w_slopes, w_slopes);
    float w_radius = sphere.extent.x * sqrt(w_square) + sphere.error.w;
    float least_w = sphere.center.w - w_radius;
    hiz_footprint footprint = hiz_footprint(vec2(HIZ_HUGE), vec2(HIZ_HUGE), 0.0, 0.0, 0.0);
    if (least_w > 2.0 * sphere.error.w + 1.0 / HIZ_HUGE_ROOT) {
        vec3 middle, radius;
        bool is_small = HIZ_SMALL * w_radius < least_w;
        hiz_bound_sphere(sphere, w_slopes, w_square, least_w, is_small, middle, radius);
        vec3 low = middle - radius, high = middle + radius;
        bool is_cut_off = !HIZ_IS_CLAMPED &&
                          (high.z < 0.0 || low.z > hiz_pyramid.depth.near_nearness);
        footprint = hiz_footprint(vec2(is_cut_off ? HIZ_HUGE : low.x, low.y), high.xy,
                                  clamp(high.z, 0.0, 1.0), high.z, least_w);
    } else if (sphere.center.w >= -w_radius && !hiz_is_beside_view(sphere)) {
        footprint = hiz_clipped_footprint(sphere);
    }
    return footprint;
}

hiz_footprint hiz_footprint_of(hiz_box box)
{
    hiz_footprint footprint;
    if (HIZ_IS_SPHERE(box))
        footprint = hiz_sphere_footprint(box);
    else
        footprint = hiz_box_footprint(box);
    return footprint;
}

bool hiz_is_off_screen(hiz_footprint footprint, float padding)
{
    vec2 edge = hiz_pyramid.edge + padding;
    return footprint.low.x > edge.x || footprint.high.x < -edge.x || footprint.low.y > edge.y ||
           footprint.high.y < -edge.y;
}

// The pixels that have a sample in the footprint: the first x and y, then the last, all still to be
// rounded down. A footprint between samples keeps its pixel, so that only depth ever hides a box.
vec4 hiz_rectangle(hiz_footprint footprint, float padding)
{
    // This works in fractions of the image, because clamping from 0 to 1 is free.
    vec2 scale = hiz_pyramid.pixel_size;
    float growth = padding + hiz_pyramid.depth.sample_reach;
    vec2 low = clamp((footprint.low - growth) * scale + 0.5, 0.0, 1.0);
    vec2 high = clamp((footprint.high + growth) * scale + 0.5, 0.0, 1.0);
    // A negative growth can leave low above high. Both then move to their midpoint.
    vec2 overlap = clamp(low - high, 0.0, 1.0) * (0.5 + HIZ_ROUNDING);
    vec2 size = hiz_pyramid.almost_size;
    return vec4((low - overlap) * size, (high + overlap) * size);
}

ivec4 hiz_pixels(hiz_footprint footprint, float padding)
{
    return ivec4(hiz_rectangle(footprint, padding));
}
