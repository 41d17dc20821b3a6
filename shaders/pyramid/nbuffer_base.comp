// Fills an N-buffer's finest level from the host's depth, and writes the uniforms.
#include "shaders/pyramid/first_pass.glsl"

layout(local_size_x = WORKGROUP_SIZE) in;
layout(rgba32ui, binding = 0) writeonly uniform highp uimage2DArray levels;

void main()
{
    if (THREAD < 32u)
        write_uniforms(0u);
    int level = hiz_pyramid.first_level;
    ivec2 texel = thread_in_grid(NBUFFER_WORKGROUP_WIDTH);
    if (any(greaterThan(texel, hiz_last_cell(level + 1))))
        return;

    uvec4 first = uvec4(0u), second = uvec4(0u);
    for (int i = 0; i < 1 << 2 * level; i++) {
        ivec2 within = ivec2(i & ((1 << level) - 1), i >> level);
        for (int block = 0; block < 4; block++) {
            ivec2 pixel = ((2 * texel + hiz_quadrant(block)) << level) + within;
            uvec2 range = read_pixel(min(pixel, hiz_last_cell(0)), int(VIEW));
            uvec2 keys = keys_of_range(range.x, range.y);
            first[block] = max(first[block], keys.x);
            second[block] = max(second[block], keys.y);
        }
    }
    imageStore(levels, ivec3(texel, hiz_layer(VIEW, false)), first);
    if (HAS_BOTH)
        imageStore(levels, ivec3(texel, hiz_layer(VIEW, true)), second);
}
