/* Inputs for rebuilds: depth textures of the city's views, to be used in turn. */
#ifndef BENCH_DEPTHS_H
#define BENCH_DEPTHS_H

#include "bench/levels.h"
#include "bench/measure.h"

enum { MAX_DEPTHS = 48 };

typedef enum { D32F, D24S8, D24S8_4_SAMPLES } depth_format;

typedef struct {
    screen size;
    depth_format format;
    GLenum target;
    uint32_t count;
    GLuint textures[MAX_DEPTHS];
    mat4s matrices[MAX_DEPTHS];
    image first; /* what textures[0] holds; of several samples, the farthest */
} depths;

/* The new textures also become the report's subject. */
depths depths_render(bench *b, screen size, depth_format format);
void depths_destroy(depths *inputs);

/* A new renderbuffer with the first texture's format and depth, which has one sample. */
GLuint depths_copy_to_renderbuffer(const depths *inputs);

/* Runs `build` on the second texture and then on the first, so that a check sees any texel that the
 * last build failed to overwrite. */
hiz_status depths_build_first(timed_call build);

#endif
