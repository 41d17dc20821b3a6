// Fills several levels of the host's mipmap. Levels that are finer than the pyramid's first come
// from the depth source.
#include "shaders/pyramid/parameters.h"
#define PARAMETERS hiz_mipmap_parameters
#define HIZ_TEXTURE_UNIT 1
#include "shaders/pyramid/source.glsl"
#include "shaders/pyramid/lookup.glsl"

layout(local_size_x = WORKGROUP_SIZE) in;

// The images are no array, because that would be a single binding on Vulkan.
#define IMAGE(slot) layout(r32f, binding = slot) writeonly uniform highp image2D
IMAGE(0) image_0; IMAGE(1) image_1; IMAGE(2) image_2; IMAGE(3) image_3;
#if IMAGE_COUNT == 8
IMAGE(4) image_4; IMAGE(5) image_5; IMAGE(6) image_6; IMAGE(7) image_7;
#endif

#define STORE_IF(slot, name) if (image == slot) imageStore(name, texel, vec4(depth))

void store(int image, ivec2 texel, float depth)
{
    STORE_IF(0, image_0); STORE_IF(1, image_1); STORE_IF(2, image_2); STORE_IF(3, image_3);
#if IMAGE_COUNT == 8
    STORE_IF(4, image_4); STORE_IF(5, image_5); STORE_IF(6, image_6); STORE_IF(7, image_7);
#endif
}

uint key_of_pixel(ivec2 pixel)
{
    uvec2 range = read_pixel(pixel, int(parameters.view));
    bool wants_greatest = parameters.is_nearest == (parameters.source.far_depth == 0.0);
    return wants_greatest ? range.y ^ KEY_MASK_GREATEST : range.x ^ KEY_MASK_LEAST;
}

// A level's last row and column also cover the pixels that are left over.
uint key_of_texel(int level, ivec2 texel, ivec2 size)
{
    ivec2 last_pixel = parameters.source.size - 1;
    ivec4 pixels = ivec4(texel << level, ((texel + 1) << level) - 1);
    pixels.z = texel.x + 1 == size.x ? last_pixel.x : pixels.z;
    pixels.w = texel.y + 1 == size.y ? last_pixel.y : pixels.w;

    bool is_held = level >= hiz_pyramid.first_level;
    int from = is_held ? min(level, hiz_pyramid.last_level) : 0;
    int layer = hiz_layer(parameters.view, parameters.is_nearest);
    ivec4 cells = pixels >> from;
    uint most = 0u;
    for (int y = cells.y; y <= cells.w; y++)
        for (int x = cells.x; x <= cells.z; x++)
            most = max(most, is_held ? hiz_cell(layer, from, ivec2(x, y))
                                     : key_of_pixel(ivec2(x, y)));
    return most;
}

void main()
{
    int workgroup = int(gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x);
    int image = 0, first_workgroup = 0;
    for (int i = 0; i < IMAGE_COUNT; i++) {
        int end = int(parameters.workgroup_ends[i / 4][i % 4]);
        if (workgroup >= end) {
            image = i + 1;
            first_workgroup = end;
        }
    }
    if (image == IMAGE_COUNT)
        return;

    int level = parameters.level + image, tile = workgroup - first_workgroup;
    ivec2 size = max(parameters.source.size >> level, 1);
    int across = (size.x + MIPMAP_TILE - 1) / MIPMAP_TILE;
    // Threads lie in blocks of 8x4, since stores along one row fill only half of each cache line.
    ivec2 own = ivec2(THREAD / 32u % 4u * 8u + THREAD % 8u, THREAD / 128u * 4u + THREAD / 8u % 4u);
    ivec2 first = MIPMAP_TILE * ivec2(tile % across, tile / across) + own;

    const int ROWS = WORKGROUP_SIZE / MIPMAP_TILE, EACH = MIPMAP_TILE / ROWS;
    uint keys[EACH];
    // Level 0 is three quarters of the work. It skips the loops, so that its reads overlap.
    if (level == 0) {
        for (int i = 0; i < EACH; i++)
            keys[i] = key_of_pixel(min(first + ivec2(0, i * ROWS), size - 1));
    } else {
        for (int i = 0; i < EACH; i++)
            keys[i] = key_of_texel(level, min(first + ivec2(0, i * ROWS), size - 1), size);
    }
    for (int i = 0; i < EACH; i++)
        if (all(lessThan(first + ivec2(0, i * ROWS), size)))
            store(image, first + ivec2(0, i * ROWS), abs(hiz_from_key(keys[i])));
}
