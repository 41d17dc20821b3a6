#version 430
// Builds one mipmap level from the level below. The last texel of a row or column covers what is
// left over: three texels if the size below is odd, and one if that size is 1.
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) uniform sampler2D chain;
layout(binding = 0, r32f) writeonly uniform image2D level;
layout(location = 0) uniform ivec2 size_below;
layout(location = 1) uniform int level_below;

float below(int x, int y)
{
    return texelFetch(chain, min(ivec2(x, y), size_below - 1), level_below).r;
}

void main()
{
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(texel, max(size_below >> 1, 1))))
        return;
    int x = 2 * texel.x, y = 2 * texel.y;
    float far = max(max(below(x, y), below(x + 1, y)), max(below(x, y + 1), below(x + 1, y + 1)));
    bool fold_x = x + 3 == size_below.x, fold_y = y + 3 == size_below.y;
    if (fold_x)
        far = max(far, max(below(x + 2, y), below(x + 2, y + 1)));
    if (fold_y)
        far = max(far, max(below(x, y + 2), below(x + 1, y + 2)));
    if (fold_x && fold_y)
        far = max(far, below(x + 2, y + 2));
    imageStore(level, texel, vec4(far));
}
