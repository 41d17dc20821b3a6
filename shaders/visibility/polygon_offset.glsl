// Allows for polygon offset, which moves a fragment toward the eye by `factor` times its triangle's
// slope in depth, plus `units` steps of the depth format.
#include "shaders/visibility/encoding.glsl"
#include "shaders/visibility/planes.glsl"

#define FLOAT_STEP (1.0 / 8388608.0) // the gap between neighbouring floats, over their size

// The change in nearness per pixel. It is exact for a flat box. For a solid one, it is the change
// over all three faces, spread over the face that is largest on screen.
float hiz_slope(hiz_box box)
{
    // The coordinates are scaled to about 1, because a plane is a product of three of them.
    float scale = 1.0 / (abs(box.center.w) + hiz_radius(box).w);
    vec4 center = scale * box.center, x = scale * box.extent.x * box.axes[0];
    vec4 y = scale * box.extent.y * box.axes[1], z = scale * box.extent.z * box.axes[2];
    vec4 a = abs(hiz_plane_through(center, y, z)), b = abs(hiz_plane_through(center, z, x));
    vec4 c = abs(hiz_plane_through(center, x, y));
    return length((a.xy + b.xy + c.xy) / max(max(max(a.z, b.z), c.z), HIZ_TINY));
}

// How much nearer so many steps of the depth format make a point of this nearness.
float hiz_nearness_of_steps(float nearness, float steps)
{
    if (HIZ_IS_ENCODED) {
        float w = HIZ_NEAREST_W / max(nearness, HIZ_TINY);
        float depth = hiz_depth_at(hiz_pyramid.depth, w, -1.0);
        depth -= steps * max(hiz_pyramid.depth.format_step, abs(depth) * FLOAT_STEP);
        return HIZ_NEAREST_W / hiz_w_at(hiz_pyramid.depth, depth, -1.0) - nearness;
    }
    return steps * max(hiz_pyramid.depth.format_step, nearness * FLOAT_STEP);
}

hiz_box hiz_apply_polygon_offset(hiz_box box, float factor, float units)
{
    vec4 radius = hiz_radius(box);
    float least_w = box.center.w - radius.w, most_w = max(box.center.w + radius.w, 0.0);
    float nearness = least_w > 0.0 ? clamp((box.center.z + radius.z) / least_w, 0.0, 1.0) : 1.0;
    // A driver's unit may be two steps of the format.
    float offset = hiz_nearness_of_steps(nearness, 2.0 * units);
    if (factor > 0.0)
        offset += factor * hiz_slope(box);
    // The offset is added as an error, since the near and far planes clip the box where it was.
    bool is_bounded = floatBitsToUint(abs(offset)) < floatBitsToUint(1.0);
    box.error.z += (is_bounded ? abs(offset) : 1.0) * most_w;
    // A steeper surface inside the box takes the depth that it has `factor` pixels further on.
    box.padding += factor;
    return box;
}
