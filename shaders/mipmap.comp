// Fills several levels of the standard texture, from the pyramid where that holds them.
#define JOB_WORDS MIPMAP_WORDS
#define SOURCE_UNIT 1
#include "source.glsl"
#include "lookup.glsl"

layout(local_size_x = GROUP_SIZE) in;
layout(r32f, binding = 0) writeonly uniform highp image2D images[IMAGE_COUNT];

// OpenGL ES 3.1 indexes images by constants only.
#define STORE_IF(index) if (image == index) imageStore(images[index], texel, vec4(depth))

void store(int image, ivec2 texel, float depth)
{
    STORE_IF(0); STORE_IF(1); STORE_IF(2); STORE_IF(3);
#if IMAGE_COUNT == 8
    STORE_IF(4); STORE_IF(5); STORE_IF(6); STORE_IF(7);
#endif
}

uint key_of_pixel(ivec2 pixel)
{
    uvec2 range = read_pixel(pixel, job_int(MIPMAP_VIEW));
    bool wants_greatest = job_flag(MIPMAP_IS_NEAREST) == (job_word(SOURCE_FAR) == 0u);
    return wants_greatest ? range.y ^ FLIP_GREATEST : range.x ^ FLIP_LEAST;
}

// The last row and column reach to the image's end.
uint key_of_texel(int level, ivec2 texel, ivec2 size)
{
    ivec2 last_pixel = job_ivec2(SOURCE_SIZE) - 1;
    ivec4 pixels = ivec4(texel << level, ((texel + 1) << level) - 1);
    pixels.z = texel.x + 1 == size.x ? last_pixel.x : pixels.z;
    pixels.w = texel.y + 1 == size.y ? last_pixel.y : pixels.w;

    bool is_held = level >= hiz_int(HIZ_AT_FIRST_LEVEL);
    int from = is_held ? min(level, hiz_int(HIZ_AT_LAST_LEVEL)) : 0;
    int layer = hiz_layer(job_word(MIPMAP_VIEW), job_flag(MIPMAP_IS_NEAREST));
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
    int group = int(gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x);
    int image = 0, first_group = 0;
    for (int i = 0; i < IMAGE_COUNT; i++) {
        if (group >= job_int(MIPMAP_GROUP_ENDS + i)) {
            image = i + 1;
            first_group = job_int(MIPMAP_GROUP_ENDS + i);
        }
    }
    if (image == IMAGE_COUNT)
        return;

    int level = job_int(MIPMAP_LEVEL) + image, tile = group - first_group;
    ivec2 size = max(job_ivec2(SOURCE_SIZE) >> level, 1);
    int across = (size.x + MIPMAP_TILE - 1) / MIPMAP_TILE;
    // In blocks of 8x4, since stores along a single row fill only half of what they touch.
    ivec2 own = ivec2(THREAD / 32u % 4u * 8u + THREAD % 8u, THREAD / 128u * 4u + THREAD / 8u % 4u);
    ivec2 first = MIPMAP_TILE * ivec2(tile % across, tile / across) + own;

    const int ROWS = GROUP_SIZE / MIPMAP_TILE, EACH = MIPMAP_TILE / ROWS;
    uint keys[EACH];
    // Level 0 is three quarters of the work. Without loops, its reads overlap.
    if (level == 0) {
        for (int i = 0; i < EACH; i++)
            keys[i] = key_of_pixel(min(first + ivec2(0, i * ROWS), size - 1));
    } else {
        for (int i = 0; i < EACH; i++)
            keys[i] = key_of_texel(level, min(first + ivec2(0, i * ROWS), size - 1), size);
    }
    for (int i = 0; i < EACH; i++)
        if (all(lessThan(first + ivec2(0, i * ROWS), size)))
            store(image, first + ivec2(0, i * ROWS), abs(hiz_decode(keys[i])));
}
