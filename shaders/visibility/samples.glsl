// For HIZ_PRECISION_EXACT: the samples that a box's triangles can cover.
#include "shaders/pyramid/lookup.glsl"
#include "shaders/visibility/depth_test.glsl"
#include "shaders/visibility/footprint.glsl"

// How far a pixel's samples reach past its border, with the padding. Clipping rounds vertices once
// more, and points and lines have rules of their own, so those keep the usual allowance.
float hiz_exact_reach(hiz_footprint footprint, float padding)
{
    vec2 furthest = max(-footprint.low, footprint.high);
    bool is_clipped = any(greaterThan(furthest, hiz_pyramid.half_size)) ||
                      footprint.unclamped_nearness > hiz_pyramid.depth.near_nearness;
    return is_clipped || padding > 0.0 ? hiz_pyramid.depth.sample_reach + padding
                                       : hiz_pyramid.exact_reach;
}

// The pixels that have a sample in the footprint: the first x and y, then the last, as whole
// numbers. If there are none, a first one lies past its last.
vec4 hiz_sample_rectangle(hiz_footprint footprint, float reach)
{
    vec2 half_size = hiz_pyramid.half_size;
    return floor(vec4(clamp(footprint.low + (half_size - reach), vec2(0.0), 2.0 * half_size),
                      clamp(footprint.high + (half_size + reach), vec2(-1.0),
                            hiz_pyramid.almost_size)));
}

// A box as it is seen along the line of sight through a pixel's centre. The point v of the box's
// own space is on that line if dot(x, v) and dot(y, v) cancel the offset.
struct hiz_ray {
    vec2 pixel, at;
    vec2 offset; // of the box's centre from the line
    vec3 x, y;
    vec3 direction, moment; // the line's Pluecker coordinates, in the box's own space
};

// Aims at the pixel of the rectangle that is nearest to the box's centre.
hiz_ray hiz_aim_at(hiz_box box, vec4 pixels)
{
    vec2 center = box.center.xy * (1.0 / box.center.w) + hiz_pyramid.half_size;
    vec2 pixel = box.center.w > 0.0 ? clamp(floor(center), pixels.xy, pixels.zw) : pixels.xy;
    vec2 at = pixel + 0.5 - hiz_pyramid.half_size, offset = hiz_offset_from(box.center, at);
    mat4x3 rows = transpose(box.axes);
    vec3 x = rows[0] - at.x * rows[3], y = rows[1] - at.y * rows[3];
    return hiz_ray(pixel, at, offset, x, y, cross(x, y), offset.x * y - offset.y * x);
}

// Where a ray enters and leaves a box, counted from its nearest point to the centre. If it misses,
// the first is greater than the second.
vec2 hiz_intersect(hiz_box box, vec3 nearest, vec3 direction)
{
    if (HIZ_IS_SPHERE(box)) {
        float square = box.extent.x * box.extent.x - dot(nearest, nearest);
        return vec2(-square, square) * inversesqrt(abs(square) * dot(direction, direction));
    }
    vec3 a = (-box.extent - nearest) / direction, b = (box.extent - nearest) / direction;
    vec3 enters = min(a, b), leaves = max(a, b);
    return vec2(max(max(enters.x, enters.y), enters.z), min(min(leaves.x, leaves.y), leaves.z));
}

// Whether the ray hits the box in front of its pixel's depth. This only ever keeps a box, so it
// needs no proof.
bool hiz_ray_shows(hiz_box box, hiz_ray ray)
{
    vec3 nearest = cross(ray.direction, ray.moment) / dot(ray.direction, ray.direction);
    vec2 ends = hiz_intersect(box, nearest, ray.direction);
    vec4 start = box.center + box.axes * nearest, along = box.axes * ray.direction;
    vec2 nearness = (start.z + box.error.z + along.z * ends) / (start.w + along.w * ends);
    uint key_to_show = hiz_key_to_show(max(max(nearness.x, nearness.y), 0.0));
    return hiz_finest_cell(box.layer, ivec2(ray.pixel)) >= key_to_show && ends.x <= ends.y;
}

// Whether the box is proven to miss all samples of the ray's pixel. This is hiz_support() for the
// three planes that hold the ray and one of the box's axes, with their common terms shared.
bool hiz_ray_misses(hiz_box box, hiz_ray ray, float reach)
{
    float most_w = box.center.w + hiz_radius(box).w;
    vec2 error = box.error.xy + abs(ray.at) * box.error.w + (0.5 + reach) * most_w;
    vec3 slopes = abs(ray.direction) + HIZ_TINY_SQUARE;
    vec3 rise = box.extent.yzx * slopes.zxy + box.extent.zxy * slopes.yzx;
    vec3 gaps = abs(ray.moment) - (rise + error.x * abs(ray.y) + error.y * abs(ray.x));
    float gap = max(max(gaps.x, gaps.y), gaps.z);
    return gap > HIZ_TINY_SQUARE && floatBitsToUint(gap) < floatBitsToUint(1e36);
}
