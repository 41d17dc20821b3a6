// Builds two levels of an N-buffer from the one below. Each new square is the maximum of four
// squares of half its size. Texels that lie one such square apart share inputs, so each thread
// takes a patch of that lattice and reads each input once.
#include "shaders/pyramid/parameters.h"
#define PARAMETERS hiz_nbuffer_parameters
#include "shaders/core/kernel.glsl"

layout(local_size_x = WORKGROUP_SIZE) in;
layout(binding = 0) uniform highp usampler2DArray below;
layout(rgba32ui, binding = 0) writeonly uniform highp uimage2DArray above;
layout(std430, binding = 0) writeonly buffer uniforms_block { hiz_pyramid_uniforms stored; };

#define IS_FIRST HAS(NBUFFER_IS_FIRST)
#define IS_SINGLE HAS(NBUFFER_IS_SINGLE)
const int ACROSS = NBUFFER_PATCH_WIDTH(VARIANT), DOWN = NBUFFER_PATCH_HEIGHT(VARIANT);
// The size of the first new level's squares, in steps of the lattice.
const int APART = IS_SINGLE ? 0 : IS_FIRST ? 1 : 2;
const int WIDTH = ACROSS + APART + 1, HEIGHT = DOWN + APART + 1;

uvec4 keys[WIDTH * HEIGHT];

uvec4 join_apart(int at, int apart)
{
    return max(max(keys[at], keys[at + apart]),
               max(keys[at + apart * WIDTH], keys[at + apart * (WIDTH + 1)]));
}

uvec4 join_across(int at)
{
    return max(keys[at], uvec4(keys[at].yw, keys[at + 1].xz).xzyw);
}

// At the finest level, the squares to join lie in the same texel and in its neighbours.
uvec4 join_neighbours(int at)
{
    uvec4 rows = join_across(at);
    return max(rows, uvec4(rows.zw, join_across(at + WIDTH).xy));
}

bool is_inside(ivec2 texel)
{
    return all(lessThan(texel, parameters.size));
}

void main()
{
    if (gl_GlobalInvocationID == uvec3(0u))
        stored.built_views = parameters.built_views;

    // The distance in texels between the squares to join.
    int spacing = IS_FIRST ? 1 : 1 << (parameters.read_level - 1);
    int layer = int(gl_WorkGroupID.z) * parameters.level_count + parameters.read_level;
    ivec2 thread = thread_in_grid(NBUFFER_WORKGROUP_WIDTH);
    ivec2 first = (thread & -spacing) * ivec2(ACROSS, DOWN) + (thread & (spacing - 1));
    if (!is_inside(first))
        return;

    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            ivec2 texel = first + spacing * ivec2(x, y);
            keys[y * WIDTH + x] =
                is_inside(texel) ? texelFetch(below, ivec3(texel, layer), 0) : uvec4(0u);
        }
    }
    // Mesa unrolls only loops with constant bounds, and `keys` stays in registers only if it does.
    for (int y = 0; y < HEIGHT - 1; y++) {
        for (int x = 0; x < WIDTH - 1; x++) {
            int at = y * WIDTH + x;
            keys[at] = IS_FIRST ? join_neighbours(at) : join_apart(at, 1);
        }
    }

    for (int y = 0; y < DOWN; y++) {
        for (int x = 0; x < ACROSS; x++) {
            ivec2 texel = first + spacing * ivec2(x, y);
            if (is_inside(texel))
                imageStore(above, ivec3(texel, layer + 1), keys[y * WIDTH + x]);
            if (is_inside(texel) && !IS_SINGLE)
                imageStore(above, ivec3(texel, layer + 2), join_apart(y * WIDTH + x, APART));
        }
    }
}
