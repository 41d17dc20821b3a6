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

/* Draws the i-th of the listed boxes inside the i-th query. A NULL list counts up from 0. */
void raster_issue_queries(const rasteriser *r, const uint32_t *boxes, uint32_t count);

/* Both baselines are checked against `oracle`, from oracle_rasterised_boxes(). Depth rounding may
 * make them differ from it a little, and even hide visible boxes. */
outcome time_rasterised_boxes(bench *b, const rasteriser *r, const uint32_t *oracle);
outcome time_occlusion_queries(bench *b, const rasteriser *r, const uint32_t *oracle);

/* Draws the last `count` boxes, and sets the word in `results` of each that passes the depth
 * test. */
void raster_without_bias(const workload *w, uint32_t count);

/* Returns how many depth tests it takes to draw the front faces of these boxes of the painter's
 * scene. */
uint64_t raster_count_fragments(const workload *w, const renderer *painter, const uint32_t *boxes,
                                uint32_t count);

#endif
