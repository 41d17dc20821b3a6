#version 430
// The usual Hi-Z test: the box's nearest depth against 2x2 texels of level ceil(log2(size)).
#include "boxes.glsl"

layout(binding = 0) uniform sampler2D chain;
layout(location = 1) uniform ivec2 size;
layout(location = 2) uniform mat4 world_to_clip;

const float DEPTH_MARGIN = 4e-7;

bool is_occluded(vec3 ndc_low, vec3 ndc_high)
{
    vec2 half_size = 0.5 * vec2(size);
    ivec2 first = ivec2(max(ndc_low.xy, -1.0) * half_size + half_size);
    ivec2 last = ivec2(min(ndc_high.xy, 1.0) * half_size + half_size);
    ivec2 rect_size = last - first;
    int level = min(findMSB(max(max(rect_size.x, rect_size.y), 1) - 1) + 1, findMSB(max(size.x, size.y)));
    ivec2 edge = max(size >> level, 1) - 1;
    first = min(first >> level, edge);
    last = min(last >> level, edge);
    float far = max(
        max(texelFetch(chain, first, level).r, texelFetch(chain, ivec2(last.x, first.y), level).r),
        max(texelFetch(chain, ivec2(first.x, last.y), level).r, texelFetch(chain, last, level).r));
    return 0.5 * ndc_low.z + 0.5 - DEPTH_MARGIN > far;
}

bool is_behind_plane(vec4 plane, vec3 low, vec3 high)
{
    return dot(plane.xyz, mix(low, high, greaterThan(plane.xyz, vec3(0.0)))) + plane.w < 0.0;
}

bool is_outside(vec3 low, vec3 high)
{
    mat4 rows = transpose(world_to_clip);
    for (int axis = 0; axis < 3; axis++)
        if (is_behind_plane(rows[3] + rows[axis], low, high) ||
            is_behind_plane(rows[3] - rows[axis], low, high))
            return true;
    return false;
}

bool is_visible(vec3 low, vec3 high)
{
    vec4 base = world_to_clip * vec4(low, 1.0);
    vec3 extent = high - low, ndc_low = vec3(1e30), ndc_high = vec3(-1e30);
    float least_w = base.w;
    for (int corner = 0; corner < 8; corner++) {
        vec4 clip = base;
        for (int axis = 0; axis < 3; axis++)
            if ((corner & (1 << axis)) != 0)
                clip += world_to_clip[axis] * extent[axis];
        vec3 ndc = clip.xyz * (1.0 / clip.w);
        ndc_low = min(ndc_low, ndc);
        ndc_high = max(ndc_high, ndc);
        least_w = min(least_w, clip.w);
    }
    if (least_w <= 0.0)
        return !is_outside(low, high);
    if (any(greaterThan(ndc_low, vec3(1.0))) || any(lessThan(ndc_high, vec3(-1.0))))
        return false;
    return !is_occluded(ndc_low, ndc_high);
}

void main()
{
    uint index = gl_GlobalInvocationID.x;
    if (index >= box_count)
        return;
    vec3 low, high;
    load_box(index, low, high);
    results[index] = uint(is_visible(low, high));
}
