// A box against the frustum, and the rectangle and the nearness that bound it on screen.
#include "box.glsl"

// A box is small if its distance is this many times its radius.
#define HIZ_SMALL 48.0
#define HIZ_PLANE_NEAR 4
#define HIZ_PLANE_FAR 5

struct hiz_footprint {
    vec2 low, high;
    float nearness; // the greatest
    float least_w;  // of what can be drawn; 0 if that may touch the eye
    bool is_outside;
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

// For a box that is small beside its distance: the centre's image, and how far each axis can move a
// point from there. That is loose only by the ratio of the box's greatest w to its least.
vec4 hiz_rectangle_by_slopes(hiz_box box, float inverse_least_w)
{
    vec2 middle = box.center.xy * (1.0 / box.center.w);
    vec2 reach = abs(box.axes[0].xy - middle * box.axes[0].w) * box.extent.x +
                 abs(box.axes[1].xy - middle * box.axes[1].w) * box.extent.y +
                 abs(box.axes[2].xy - middle * box.axes[2].w) * box.extent.z;
    return middle.xyxy + vec4(-reach, reach) * inverse_least_w;
}

vec4 hiz_rectangle_of_edge(vec3 middle, vec3 half_edge)
{
    vec3 from = middle - half_edge, to = middle + half_edge;
    vec2 a = from.xy * (1.0 / from.z), b = to.xy * (1.0 / to.z);
    return vec4(min(a, b), max(a, b));
}

vec4 hiz_rectangle_by_corners(hiz_box box)
{
    vec3 x = box.axes[0].xyw * box.extent.x, y = box.axes[1].xyw * box.extent.y;
    vec3 z = box.axes[2].xyw * box.extent.z;
    vec3 left = box.center.xyw - x, right = box.center.xyw + x;
    vec4 a = hiz_rectangle_of_edge(left - y, z), b = hiz_rectangle_of_edge(left + y, z);
    vec4 c = hiz_rectangle_of_edge(right - y, z), d = hiz_rectangle_of_edge(right + y, z);
    return vec4(min(min(a.xy, b.xy), min(c.xy, d.xy)), max(max(a.zw, b.zw), max(c.zw, d.zw)));
}

// Inside a plane, adding any multiple of that plane to w can only lower it, so each multiple gives
// a bound on the w of what is drawn. The best cancels w's slope along one of the axes.
float hiz_least_w_inside(hiz_box box, vec4 plane, vec4 axis)
{
    float multiple = -axis.w / dot(plane, axis);
    vec4 lowered_w = vec4(0.0, 0.0, 0.0, 1.0) + multiple * plane;
    float bound = -hiz_support(box, -lowered_w) - box.error.w;
    return multiple > 0.0 && multiple < 1e6 && bound > 0.0 ? bound : 0.0;
}

// Clips a box that passes the eye to the frustum, and bounds each coordinate of what is left.
hiz_footprint hiz_bound_clipped(hiz_box box, vec4 least, vec4 most)
{
    hiz_footprint footprint = hiz_footprint(vec2(-HIZ_HUGE), vec2(HIZ_HUGE), HIZ_HUGE, 0.0, false);
    float least_w = 0.0;
    for (int i = 0; i < min(hiz_plane_count(), HIZ_PLANE_FAR); i++) {
        vec4 plane = hiz_clip_plane(i, box.padding);
        footprint.is_outside = footprint.is_outside || hiz_support(box, -plane) < 0.0;
        for (int axis = 0; axis < 3; axis++)
            least_w = max(least_w, hiz_least_w_inside(box, plane, box.axes[axis]));
    }
    if (least_w > HIZ_TINY) {
        vec2 scale = 1.0 / vec2(least_w, most.w);
        footprint.low = min(least.xy * scale.x, least.xy * scale.y);
        footprint.high = max(most.xy * scale.x, most.xy * scale.y);
        footprint.nearness = max(most.z * scale.x, most.z * scale.y);
        footprint.least_w = least_w;
    }
    return footprint;
}

hiz_footprint hiz_bound(hiz_box box)
{
    vec4 radius = hiz_radius(box), least = box.center - radius, most = box.center + radius;
    vec2 edge = hiz_vec2(HIZ_AT_HALF_SIZE) + box.padding;
    bool is_cut_off = most.w < 0.0 ||
                      (!hiz_flag(HIZ_AT_DEPTH_CLAMP) &&
                       (most.z < 0.0 || least.z > most.w * hiz_float(HIZ_AT_NEAR_NEARNESS)));
    hiz_footprint footprint;
    if (least.w > 2.0 * box.error.w + HIZ_TINY || is_cut_off) {
        float scale = 1.0 / least.w;
        vec4 rectangle;
        if (HIZ_SMALL * radius.w < least.w || is_cut_off)
            rectangle = hiz_rectangle_by_slopes(box, scale);
        else
            rectangle = hiz_rectangle_by_corners(box);
        vec2 error = (box.error.xy + edge * box.error.w) * scale;
        vec2 low = rectangle.xy - error, high = rectangle.zw + error;
        footprint = hiz_footprint(low, high, most.z * (most.z < 0.0 ? 1.0 / most.w : scale), least.w,
                                  is_cut_off || any(greaterThan(max(low, -high), edge)));
    } else {
        footprint = hiz_bound_clipped(box, least, most);
    }
    return footprint;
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
