// Projects a box's eight corners, and tests the frustum. A box that reaches behind the eye is kept.
layout(location = 1) uniform ivec2 size;
layout(location = 2) uniform mat4 world_to_clip;

const float DEPTH_MARGIN = 4e-7;

// The including shader defines this test of a rectangle of pixels.
bool is_occluded(ivec2 first, ivec2 last, float nearest);

ivec2 to_pixel(vec2 ndc)
{
    vec2 half_size = 0.5 * vec2(size);
    return min(ivec2(clamp(ndc, -1.0, 1.0) * half_size + half_size), size - 1);
}

bool is_behind_plane(vec4 plane, vec3 low, vec3 high)
{
    return dot(plane.xyz, mix(low, high, greaterThan(plane.xyz, vec3(0.0)))) + plane.w < 0.0;
}

bool is_outside(mat4 to_clip, vec3 low, vec3 high)
{
    mat4 rows = transpose(to_clip);
    for (int axis = 0; axis < 3; axis++)
        if (is_behind_plane(rows[3] + rows[axis], low, high) ||
            is_behind_plane(rows[3] - rows[axis], low, high))
            return true;
    return false;
}

bool is_visible(mat4 to_clip, vec3 low, vec3 high)
{
    vec4 base = to_clip * vec4(low, 1.0);
    vec3 extent = high - low, ndc_low = vec3(1e30), ndc_high = vec3(-1e30);
    float least_w = base.w;
    for (int corner = 0; corner < 8; corner++) {
        vec4 clip = base;
        for (int axis = 0; axis < 3; axis++)
            if ((corner & (1 << axis)) != 0)
                clip += to_clip[axis] * extent[axis];
        vec3 ndc = clip.xyz * (1.0 / clip.w);
        ndc_low = min(ndc_low, ndc);
        ndc_high = max(ndc_high, ndc);
        least_w = min(least_w, clip.w);
    }
    if (least_w <= 0.0)
        return !is_outside(to_clip, low, high);
    if (any(greaterThan(ndc_low, vec3(1.0))) || any(lessThan(ndc_high, vec3(-1.0))))
        return false;
    return !is_occluded(to_pixel(ndc_low.xy), to_pixel(ndc_high.xy),
                        0.5 * ndc_low.z + 0.5 - DEPTH_MARGIN);
}
