/* Baselines that draw each box against the depth buffer. */
#ifndef BENCH_RASTER_H
#define BENCH_RASTER_H

#include "bench/workload.h"

typedef struct {
    workload *boxes;
    GLuint program;
    GLuint *queries;
} rasteriser;

rasteriser raster_create(workload *w);
void raster_destroy(rasteriser *r);

/* Both are checked against `oracle`, from oracle_rasterised_boxes(). They may differ from it, and
 * hide visible boxes, by the rounding of depth. */
outcome time_rasterised_boxes(bench *b, const rasteriser *r, const uint32_t *oracle);
outcome time_occlusion_queries(bench *b, const rasteriser *r, const uint32_t *oracle);

/* Flags in `results` those of the last `count` boxes that pass a plain depth test. */
void raster_without_bias(const workload *w, uint32_t count);

/* How many depth tests it takes to draw the front faces of these boxes of the painter's scene. */
uint64_t raster_count_fragments(const workload *w, const renderer *painter, const uint32_t *boxes,
                                uint32_t count);

#endif
