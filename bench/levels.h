/* Compares the levels that the GPU built with a plain CPU reference. */
#ifndef BENCH_LEVELS_H
#define BENCH_LEVELS_H

#include "bench/bench.h"

typedef struct {
    int width, height;
    float *depths;
} image;

/* Reads an R32F texture. Pass the depths to free(). */
image image_of_texture(GLuint texture, screen size);

/* Each check reports the first texel that differs. */
bool check_pyramid(bench *b, hiz_context *context, hiz_pyramid *pyramid, image depth);
bool check_mipmap(bench *b, const char *method, GLuint texture, image depth);
bool check_nbuffer_textures(bench *b, const char *method, const GLuint *textures, image depth);

/* The atlas holds levels 1 and up side by side, each in half of the width that is left. Its
 * width is a power of two. */
bool check_atlas(bench *b, const char *method, image atlas, image depth);

/* Both counts include level 0. */
int mipmap_level_count(screen size);
int nbuffer_level_count(screen size);

#endif
