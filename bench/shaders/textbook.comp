#version 430
// The usual Hi-Z test: the box's nearest depth against 2x2 texels of level ceil(log2(size)).
#include "boxes.glsl"
#include "project_box.glsl"

layout(binding = 0) uniform sampler2D chain;

bool is_occluded(ivec2 first, ivec2 last, float nearest)
{
    ivec2 rect_size = last - first;
    int level = min(findMSB(max(max(rect_size.x, rect_size.y), 1) - 1) + 1, findMSB(max(size.x, size.y)));
    ivec2 edge = max(size >> level, 1) - 1;
    first = min(first >> level, edge);
    last = min(last >> level, edge);
    float far = max(
        max(texelFetch(chain, first, level).r, texelFetch(chain, ivec2(last.x, first.y), level).r),
        max(texelFetch(chain, ivec2(first.x, last.y), level).r, texelFetch(chain, last, level).r));
    return nearest > far;
}

void main()
{
    uint index = gl_GlobalInvocationID.x;
    if (index >= box_count)
        return;
    vec3 low, high;
    load_box(index, low, high);
    results[index] = uint(is_visible(world_to_clip, low, high));
}
