// A box against the frustum, and the rectangle and the nearness that bound it on screen.
#include "box.glsl"
#include "encoding.glsl"

// A box is small if its distance is this many times its radius.
#define HIZ_SMALL 24.0
#define HIZ_PLANE_NEAR 4
#define HIZ_PLANE_FAR 5

struct hiz_footprint {
    vec2 low, high; // far off screen if any plane of the frustum cuts the whole box off
    float nearness; // the greatest, from 0 to 1: depth clamp draws what lies outside at those ends
    float unclamped_nearness;
    float least_w; // of what can be drawn; 0 if that may touch the eye
};

int hiz_plane_count()
{
    return hiz_flag(HIZ_AT_DEPTH_CLAMP) ? 4 : 6;
}

// What is drawn has no positive dot product with any of these.
vec4 hiz_clip_plane(int index, float padding)
{
    vec2 edge = hiz_vec2(HIZ_AT_EDGE) + padding;
    float side = (index & 1) == 0 ? 1.0 : -1.0;
    float depth = index == HIZ_PLANE_FAR ? 0.0 : hiz_float(HIZ_AT_NEAR_NEARNESS);
    return index < 2                ? vec4(side, 0.0, 0.0, -edge.x)
           : index < HIZ_PLANE_NEAR ? vec4(0.0, side, 0.0, -edge.y)
                                    : vec4(0.0, 0.0, side, -depth);
}

bool hiz_is_outside(hiz_box box)
{
    bool outside = hiz_support(box, vec4(0.0, 0.0, 0.0, 1.0)) < 0.0;
    for (int i = 0; i < 6; i++) {
        bool beyond = hiz_support(box, -hiz_clip_plane(i, box.padding)) < 0.0;
        outside = outside || (beyond && i < hiz_plane_count());
    }
    return outside;
}

bool hiz_is_wholly_inside(hiz_box box)
{
    float inward = -(box.padding + HIZ_PIXEL_SLACK);
    bool inside = hiz_support(box, vec4(0.0, 0.0, 0.0, -1.0)) < 0.0;
    for (int i = 0; i < hiz_plane_count(); i++)
        inside = inside && hiz_support(box, hiz_clip_plane(i, inward)) <= 0.0;
    return inside;
}

// How far a vector lies beside the line of sight through `at`, in x and in y.
vec2 hiz_beside(vec4 vector, vec2 at)
{
    return vector.xy - at * vector.w;
}

// How far the axes and an error can move a point away from that line.
vec2 hiz_reach(hiz_box box, vec2 at, vec2 error)
{
    return error + abs(hiz_beside(box.axes[0], at)) * box.extent.x +
           abs(hiz_beside(box.axes[1], at)) * box.extent.y +
           abs(hiz_beside(box.axes[2], at)) * box.extent.z;
}

// What an axis adds to w while it moves a point that way.
vec2 hiz_lean(vec4 axis, float extent, vec2 at)
{
    uvec2 signs = floatBitsToUint(hiz_beside(axis, at)) & 0x80000000u;
    return uintBitsToFloat(signs ^ floatBitsToUint(axis.w * extent));
}

// The reach from the centre's image is loose only by the ratio of the box's greatest w to its
// least, which will do for a small box. Otherwise each side starts from the corner that reaches
// furthest, and moves out by whatever of the box still lies past it.
vec4 hiz_rectangle(hiz_box box, vec2 error, float inverse_least_w, bool is_small)
{
    vec2 middle = box.center.xy * (1.0 / box.center.w), reach = hiz_reach(box, middle, error);
    vec2 low = middle - reach * inverse_least_w, high = middle + reach * inverse_least_w;
    if (!is_small) {
        vec2 lean = hiz_lean(box.axes[0], box.extent.x, middle) +
                    hiz_lean(box.axes[1], box.extent.y, middle) +
                    hiz_lean(box.axes[2], box.extent.z, middle);
        low = middle - reach / (box.center.w - lean);
        high = middle + reach / (box.center.w + lean);
        vec2 past_low = hiz_reach(box, low, error) - hiz_beside(box.center, low);
        vec2 past_high = hiz_reach(box, high, error) + hiz_beside(box.center, high);
        low -= max(past_low, 0.0) * inverse_least_w;
        high += max(past_high, 0.0) * inverse_least_w;
    }
    return vec4(low, high);
}

// Inside a plane, adding any multiple of that plane to w can only lower it, so each multiple gives
// a bound on the w of what is drawn. The best cancels w's slope along one of the axes.
float hiz_least_w_inside(hiz_box box, vec4 plane, inout bool is_outside)
{
    vec3 slopes = plane * box.axes, w_slopes = vec3(box.axes[0].w, box.axes[1].w, box.axes[2].w);
    float height = dot(plane, box.center) - dot(abs(plane), box.error), best = 0.0;
    is_outside = is_outside || height > dot(abs(slopes), box.extent);
    for (int axis = 0; axis < 3; axis++) {
        float multiple = -w_slopes[axis] / slopes[axis];
        float bound = box.center.w - 2.0 * box.error.w + multiple * height -
                      dot(abs(w_slopes + multiple * slopes), box.extent);
        best = multiple > 0.0 && multiple < 1e6 && bound > best ? bound : best;
    }
    return best;
}

// Clips a box that passes the eye to the frustum, and bounds each coordinate of what is left.
hiz_footprint hiz_bound_clipped(hiz_box box)
{
    bool is_outside = false;
    float least_w = 0.0;
    for (int i = 0; i < min(hiz_plane_count(), HIZ_PLANE_FAR); i++)
        least_w = max(least_w, hiz_least_w_inside(box, hiz_clip_plane(i, box.padding), is_outside));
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

// No point of the box has a greater z - level * w. Where w is positive, that is how far the
// point's nearness passes `level`, times w. An oblique near plane makes z and w vary together, so
// they are not bounded apart. A `side` of -1 turns the comparison round.
float hiz_nearness_past(hiz_box box, float level, float side)
{
    vec3 slopes = vec3(box.axes[0].z, box.axes[1].z, box.axes[2].z) -
                  level * vec3(box.axes[0].w, box.axes[1].w, box.axes[2].w);
    return side * (box.center.z - level * box.center.w) + dot(abs(slopes), box.extent) +
           (box.error.z + abs(level) * box.error.w);
}

hiz_footprint hiz_bound(hiz_box box)
{
    // Of z and w alone: x and y would only take up registers.
    vec2 radius = box.error.zw + abs(box.axes[0].zw) * box.extent.x +
                  abs(box.axes[1].zw) * box.extent.y + abs(box.axes[2].zw) * box.extent.z;
    float most_z = box.center.z + radius.x;
    float least_w = box.center.w - radius.y, most_w = box.center.w + radius.y;
    bool is_before_near = hiz_nearness_past(box, hiz_float(HIZ_AT_NEAR_NEARNESS), -1.0) < 0.0;
    bool is_cut_off =
        most_w < 0.0 || (!hiz_flag(HIZ_AT_DEPTH_CLAMP) && (most_z < 0.0 || is_before_near));
    hiz_footprint footprint;
    if (least_w > 2.0 * box.error.w + HIZ_TINY || is_cut_off) {
        float scale = 1.0 / least_w, middle = box.center.z * (1.0 / box.center.w);
        float nearness = middle + max(hiz_nearness_past(box, middle, 1.0), 0.0) * scale;
        float unclamped = most_z < 0.0 ? min(nearness, most_z / most_w) : nearness;
        vec2 error = box.error.xy + (hiz_vec2(HIZ_AT_EDGE) + box.padding) * box.error.w;
        vec4 sides = hiz_rectangle(box, error, scale, HIZ_SMALL * radius.y < least_w || is_cut_off);
        footprint = hiz_footprint(vec2(is_cut_off ? HIZ_HUGE : sides.x, sides.y), sides.zw,
                                  clamp(nearness, 0.0, 1.0), unclamped, least_w);
    } else {
        footprint = hiz_bound_clipped(box);
    }
    return footprint;
}

bool hiz_is_off_screen(hiz_footprint footprint, float padding)
{
    vec2 edge = hiz_vec2(HIZ_AT_EDGE) + padding;
    return footprint.low.x > edge.x || footprint.high.x < -edge.x || footprint.low.y > edge.y ||
           footprint.high.y < -edge.y;
}

// A rectangle within the image that touches just the pixels with a sample in the footprint. One
// that falls between samples keeps the pixel that it lies in, so that only depth ever hides a box.
vec4 hiz_span(hiz_footprint footprint, float padding)
{
    // As fractions of the image, because clamping from 0 to 1 is free.
    vec2 scale = hiz_vec2(HIZ_AT_PIXEL_SIZE);
    float growth = padding + hiz_float(HIZ_AT_SAMPLE_REACH);
    vec2 low = clamp((footprint.low - growth) * scale + 0.5, 0.0, 1.0);
    vec2 high = clamp((footprint.high + growth) * scale + 0.5, 0.0, 1.0);
    // Ends that have crossed go back to just past their middle.
    vec2 back = clamp(low - high, 0.0, 1.0) * (0.5 + HIZ_ROUNDING);
    vec2 size = hiz_vec2(HIZ_AT_ALMOST_SIZE);
    return vec4((low - back) * size, (high + back) * size);
}

ivec4 hiz_pixels(hiz_footprint footprint, float padding)
{
    return ivec4(hiz_span(footprint, padding));
}

// Added to a key's farness, this gives a depth that grows from 0 at the near end.
#define HIZ_FARNESS_TO_DEPTH (1.0 - hiz_float(HIZ_AT_FAR_FARNESS))

// The least nearness that could pass the depth test where this is the farthest key.
float hiz_nearness_to_pass(uint key)
{
    if (HIZ_IS_ENCODED) {
        // Everything past the ceiling is drawn at the ceiling, and so ties with it.
        float depth = hiz_decode(key) + HIZ_FARNESS_TO_DEPTH;
        if (depth + hiz_float(HIZ_AT_MARGIN) >= hiz_float(HIZ_AT_CEILING))
            return 0.0;
        return min(HIZ_NEAREST_W / hiz_w_at(hiz_get_encoding(), depth, 1.0), 1.0);
    }
    float nearness = hiz_float(HIZ_AT_FAR_FARNESS) - hiz_decode(key);
    return nearness * (1.0 - HIZ_ROUNDING) - hiz_float(HIZ_AT_MARGIN);
}

// The other way round: lesser keys hide this nearness, which must not be negative.
uint hiz_key_to_show(float nearness)
{
    if (HIZ_IS_ENCODED) {
        float w = HIZ_NEAREST_W / max(nearness, HIZ_NEAREST_W * HIZ_TINY);
        float depth = min(hiz_depth_at(hiz_get_encoding(), w, -1.0),
                          hiz_float(HIZ_AT_CEILING) - hiz_float(HIZ_AT_MARGIN));
        return nearness < 1.0 ? hiz_encode(depth - HIZ_FARNESS_TO_DEPTH) : 0u;
    }
    float distance = (nearness + hiz_float(HIZ_AT_MARGIN)) * (1.0 + HIZ_ROUNDING);
    return hiz_encode(hiz_float(HIZ_AT_FAR_FARNESS) - distance);
}
