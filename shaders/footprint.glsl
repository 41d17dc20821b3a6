// A box against the frustum, and the rectangle and the nearness that bound it on screen.
#include "box.glsl"

#define HIZ_PLANE_NEAR 4
#define HIZ_PLANE_FAR 5

struct hiz_footprint {
    vec2 low, high;
    float nearness; // the greatest
    float least_w;  // of what can be drawn; 0 if that may touch the eye
};

int hiz_plane_count()
{
    return hiz_flag(HIZ_AT_DEPTH_CLAMP) ? 4 : 6;
}

// What is drawn has no positive dot product with any of these.
vec4 hiz_clip_plane(int index, float padding)
{
    vec2 edge = hiz_vec2(HIZ_AT_HALF_SIZE) + padding;
    float side = (index & 1) == 0 ? 1.0 : -1.0;
    if (index < HIZ_PLANE_NEAR)
        return index < 2 ? vec4(side, 0.0, 0.0, -edge.x) : vec4(0.0, side, 0.0, -edge.y);
    return vec4(0.0, 0.0, side, index == HIZ_PLANE_FAR ? 0.0 : -hiz_float(HIZ_AT_NEAR_NEARNESS));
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
    bool inside = hiz_support(box, vec4(0.0, 0.0, 0.0, -1.0)) < 0.0;
    for (int i = 0; i < hiz_plane_count(); i++)
        inside = inside && hiz_support(box, hiz_clip_plane(i, HIZ_PIXEL_SLACK - box.padding)) <= 0.0;
    return inside;
}

// From each coordinate's range alone: two divisions, but loose where the box is turned.
hiz_footprint hiz_bound_ranges(hiz_box box, float least_w)
{
    vec4 radius = hiz_radius(box);
    vec4 low = box.center - radius, high = box.center + radius;
    vec2 scale = 1.0 / vec2(least_w, high.w);
    vec3 most = max(high.xyz * scale.x, high.xyz * scale.y);
    return hiz_footprint(min(low.xy * scale.x, low.xy * scale.y), most.xy, most.z, least_w);
}

hiz_footprint hiz_bound_corners(hiz_box box, float least_w)
{
    vec2 low = vec2(HIZ_HUGE);
    vec3 high = vec3(-HIZ_HUGE);
    for (int i = 0; i < 8; i++) {
        vec3 side = vec3(ivec3(i, i >> 1, i >> 2) & 1) * 2.0 - 1.0;
        vec4 corner = box.center + box.axes * (side * box.extent);
        vec3 point = corner.xyz * (1.0 / corner.w);
        low = min(low, point.xy);
        high = max(high, point);
    }
    vec3 size = vec3(hiz_vec2(HIZ_AT_HALF_SIZE) + box.padding, abs(high.z));
    vec3 error = (box.error.xyz + size * box.error.w) / least_w;
    return hiz_footprint(low - error.xy, high.xy + error.xy, high.z + error.z, least_w);
}

// Clips a box that passes the eye. Inside a plane, adding any multiple of that plane to w can only
// lower it, so each multiple gives a bound. The best cancels w's slope along one of the axes.
float hiz_least_w_in_frustum(hiz_box box)
{
    float least = 0.0;
    for (int i = 0; i < min(hiz_plane_count(), HIZ_PLANE_FAR); i++) {
        vec4 plane = hiz_clip_plane(i, box.padding);
        for (int axis = 0; axis < 3; axis++) {
            float multiple = -box.axes[axis].w / dot(plane, box.axes[axis]);
            vec4 lowered_w = vec4(0.0, 0.0, 0.0, 1.0) + multiple * plane;
            float bound = -hiz_support(box, -lowered_w) - box.error.w;
            if (multiple > 0.0 && multiple < 1e6 && bound > least)
                least = bound;
        }
    }
    return least;
}

hiz_footprint hiz_bound(hiz_box box)
{
    float least_w = box.center.w - hiz_radius(box).w;
    if (least_w > 2.0 * box.error.w + HIZ_TINY)
        return hiz_bound_corners(box, least_w);
    least_w = hiz_least_w_in_frustum(box);
    if (least_w > HIZ_TINY)
        return hiz_bound_ranges(box, least_w);
    return hiz_footprint(vec2(-HIZ_HUGE), vec2(HIZ_HUGE), HIZ_HUGE, 0.0);
}

// The pixels with a sample in the footprint. One that falls between samples keeps the pixel that
// it lies in, so that only depth ever hides a box.
ivec4 hiz_pixels(hiz_footprint footprint, float padding)
{
    vec2 half_size = hiz_vec2(HIZ_AT_HALF_SIZE);
    float growth = padding - hiz_float(HIZ_AT_SAMPLE_INSET);
    vec2 low = clamp(footprint.low + (half_size - growth), vec2(0.0), 2.0 * half_size - 0.5);
    vec2 high = clamp(footprint.high + (half_size + growth), vec2(0.0), 2.0 * half_size - 0.5);
    vec2 middle = 0.5 * (low + high);
    return ivec4(min(low, middle), max(high, middle));
}

// The least nearness that could pass the depth test where this is the farthest key.
float hiz_nearness_to_pass(uint key)
{
    float nearness = hiz_float(HIZ_AT_FAR_FARNESS) - hiz_decode(key);
    return nearness * (1.0 - HIZ_ROUNDING) - hiz_float(HIZ_AT_MARGIN);
}

// Depth clamp draws what lies past the far plane on it, at a nearness of 0.
bool hiz_is_behind(float nearness, uint key)
{
    return max(nearness, 0.0) < hiz_nearness_to_pass(key);
}
