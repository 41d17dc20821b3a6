/* libhiz's rebuild and its baselines. Each time_* function checks its result, and then times it. */
#ifndef BENCH_BUILDS_H
#define BENCH_BUILDS_H

#include "bench/depths.h"

figure time_rebuild(bench *b, hiz_context *context, hiz_pyramid *pyramid, const depths *inputs);
figure time_rebuild_from_renderbuffer(bench *b, const depths *inputs);

figure time_empty_dispatch(bench *b);
figure time_read_once(bench *b, const depths *inputs);
figure time_tutorial(bench *b, const depths *inputs);
figure time_nbuffer_by_level(bench *b, const depths *inputs);

/* The mipmap chain that tutorials teach, with odd sizes fixed: a copy, then a dispatch per
 * level. */
typedef struct {
    screen size;
    GLuint texture, copy, reduce;
} tutorial_chain;

tutorial_chain tutorial_create(bench *b, screen size);
void tutorial_build(const tutorial_chain *chain, GLuint depth);
void tutorial_destroy(tutorial_chain *chain);

#endif
