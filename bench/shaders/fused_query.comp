#version 430
// The second phase tests each instance against 4x4 texels, and hands out what is newly visible.
#include "fused_append.glsl"
#include "fused_atlas.glsl"
#include "project_box.glsl"

struct Instance {
    vec4 box[2]; // six floats, and padding
    mat4 to_world;
};
layout(std430, binding = 5) readonly restrict buffer Instances { Instance instances[]; };
layout(binding = 0) uniform sampler2D atlas;
layout(location = 4) uniform vec2 texel_size;

vec4 gather(int x, int y)
{
    return textureGather(atlas, vec2(x + 1, y + 1) * texel_size);
}

bool is_occluded(ivec2 first, ivec2 last, float nearest)
{
    ivec2 span = last - first;
    int level = max(findMSB(max(span.x, span.y)) - 1, 1);
    level += int(any(greaterThan((last >> level) - (first >> level), ivec2(3))));
    first = level_origin(level) + (first >> level);
    last = level_origin(level) + (last >> level);

    // The quads overlap where the rectangle is narrow. At one texel across, half of each is unused.
    ivec2 second = max(last - 1, first);
    vec4 far = max(max(gather(first.x, first.y), gather(second.x, first.y)),
                   max(gather(first.x, second.y), gather(second.x, second.y)));
    vec2 rows = last.x > first.x ? max(far.wx, far.zy) : far.wx;
    return nearest > (last.y > first.y ? max(rows.x, rows.y) : rows.x);
}

void main()
{
    uint index = gl_GlobalInvocationID.x;
    begin_append();
    bool is_new = false;
    if (index < instance_count) {
        Instance instance = instances[index];
        bool before = was_visible[index] != 0u;
        bool now = is_visible(world_to_clip * instance.to_world, instance.box[0].xyz,
                              vec3(instance.box[0].w, instance.box[1].xy));
        if (now != before)
            was_visible[index] = uint(now);
        is_new = now && !before;
    }
    append_if(is_new);
}
