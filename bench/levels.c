#include "bench/levels.h"

#include "tools/memory.h"

#include <string.h>
#include <sys/param.h>

typedef enum { MIPMAP, HIZ, NBUFFER } layout;

/* Where to find the levels to be checked. */
typedef struct {
    const char *method;
    layout layout;
    int first_level, last_level;
    hiz_context *context;
    hiz_pyramid *pyramid;   /* NULL to read `textures` or `atlas` instead */
    const GLuint *textures; /* one with mipmaps, or one for each N-buffer level */
    image atlas;
} levels;

image image_of_texture(GLuint texture, screen size)
{
    const image read = {size.width, size.height,
                        allocate((size_t)size.width * size.height, sizeof(float))};
    glMemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT);
    glBindTexture(GL_TEXTURE_2D, texture);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RED, GL_FLOAT, read.depths);
    glBindTexture(GL_TEXTURE_2D, 0);
    return read;
}

int mipmap_level_count(screen size)
{
    return 1 + (int)floor(log2(MAX(size.width, size.height)));
}

int nbuffer_level_count(screen size)
{
    return 1 + (int)ceil(log2(MAX(size.width, size.height)));
}

static int next_size(layout kind, int size)
{
    if (kind == NBUFFER || size == 1)
        return size;
    return kind == HIZ ? (size + 1) / 2 : size / 2;
}

/* The rows or columns that one texel covers in the level below it. */
typedef struct {
    int first, last, step;
} texel_range;

static inline texel_range range_below(layout kind, int level_below, int size_below, int at)
{
    if (kind == NBUFFER)
        return (texel_range){at, MIN(at + (1 << level_below), size_below - 1), 1 << level_below};
    const bool at_edge = at + 1 == next_size(kind, size_below);
    return (texel_range){2 * at, at_edge ? size_below - 1 : 2 * at + 1, 1};
}

static float farthest(image below, texel_range columns, texel_range rows)
{
    float far = 0;
    for (int y = rows.first; y <= rows.last; y += rows.step) {
        const float *row = below.depths + (size_t)y * below.width;
        for (int x = columns.first; x <= columns.last; x += columns.step)
            far = row[x] > far ? row[x] : far;
    }
    return far;
}

/* `storage` may hold `below` itself, because no texel reads one that lies before it. */
static image reduce(layout kind, int level_below, image below, float *storage)
{
    const image next = {next_size(kind, below.width), next_size(kind, below.height), storage};
    for (int y = 0; y < next.height; y++) {
        const texel_range rows = range_below(kind, level_below, below.height, y);
        for (int x = 0; x < next.width; x++)
            *storage++ = farthest(below, range_below(kind, level_below, below.width, x), rows);
    }
    return next;
}

static void copy_from_atlas(image atlas, int level, const image *into)
{
    const float *first = atlas.depths + atlas.width - (atlas.width >> (level - 1));
    for (size_t y = 0; y < (size_t)into->height; y++)
        memcpy(into->depths + y * into->width, first + y * atlas.width,
               into->width * sizeof *first);
}

static bool read_level(bench *b, const levels *built, int level, image *into)
{
    if (built->pyramid) {
        const hiz_level_desc *desc =
            HIZ_DESC(hiz_level_desc, .level = level, .depths = into->depths,
                     .capacity = (uint64_t)into->width * into->height);
        return bench_succeeded(b, built->context, hiz_pyramid_read_level(built->pyramid, desc));
    }
    if (built->atlas.depths) {
        copy_from_atlas(built->atlas, level, into);
        return true;
    }
    const bool mipmap = built->layout == MIPMAP;
    GLint width = 0, height = 0;
    glMemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT);
    glBindTexture(GL_TEXTURE_2D, built->textures[mipmap ? 0 : level]);
    glGetTexLevelParameteriv(GL_TEXTURE_2D, mipmap ? level : 0, GL_TEXTURE_WIDTH, &width);
    glGetTexLevelParameteriv(GL_TEXTURE_2D, mipmap ? level : 0, GL_TEXTURE_HEIGHT, &height);
    const bool fits = width == into->width && height == into->height;
    if (fits)
        glGetTexImage(GL_TEXTURE_2D, mipmap ? level : 0, GL_RED, GL_FLOAT, into->depths);
    glBindTexture(GL_TEXTURE_2D, 0);
    return report_check(&b->report, fits, "%s: level %d is %dx%d, not %dx%d", built->method, level,
                        width, height, into->width, into->height);
}

static bool compare(bench *b, const char *method, int level, const float *got, image expected)
{
    const size_t count = (size_t)expected.width * expected.height;
    size_t differing = 0, first = 0;
    for (size_t i = 0; i < count; i++)
        if (got[i] != expected.depths[i] && !differing++)
            first = i;
    return report_check(&b->report, !differing,
                        "%s: %zu of %zu texels differ at level %d; (%zu, %zu) is %.9g, not %.9g",
                        method, differing, count, level, first % expected.width,
                        first / expected.width, got[first], expected.depths[first]);
}

static bool check(bench *b, levels built, image depth)
{
    const size_t count = (size_t)depth.width * depth.height;
    float *reduced = allocate(count, sizeof(float)), *got = allocate(count, sizeof(float));
    image expected = depth;
    bool equal = true;
    for (int level = 0; equal && level <= built.last_level; level++) {
        if (level)
            expected = reduce(built.layout, level - 1, expected, reduced);
        if (level >= built.first_level)
            equal = read_level(b, &built, level, &(image){expected.width, expected.height, got}) &&
                    compare(b, built.method, level, got, expected);
    }
    free(reduced);
    free(got);
    return equal;
}

bool check_pyramid(bench *b, hiz_context *context, hiz_pyramid *pyramid, image depth)
{
    const hiz_pyramid_info info = bench_pyramid_info(pyramid);
    const levels built = {.method = "libhiz",
                          .layout = info.kind == HIZ_KIND_NBUFFER ? NBUFFER : HIZ,
                          .first_level = (int)info.first_level,
                          .last_level = (int)info.last_level,
                          .context = context,
                          .pyramid = pyramid};
    return check(b, built, depth) &&
           (!info.mipmap_texture || check_mipmap(b, "libhiz's mipmap", info.mipmap_texture, depth));
}

bool check_mipmap(bench *b, const char *method, GLuint texture, image depth)
{
    const int last = mipmap_level_count((screen){depth.width, depth.height}) - 1;
    return check(b, (levels){method, MIPMAP, 0, last, .textures = &texture}, depth);
}

bool check_atlas(bench *b, const char *method, image atlas, image depth)
{
    return check(b, (levels){method, HIZ, 1, (int)log2(atlas.width), .atlas = atlas}, depth);
}

bool check_nbuffer_textures(bench *b, const char *method, const GLuint *textures, image depth)
{
    const int last = nbuffer_level_count((screen){depth.width, depth.height}) - 1;
    return check(b, (levels){method, NBUFFER, 0, last, .textures = textures}, depth);
}
