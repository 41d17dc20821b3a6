/* Counts the objects that a query keeps over a scene's views, and those that an oracle keeps. */
#ifndef BENCH_KEPT_H
#define BENCH_KEPT_H

#include "bench/shapes.h"

/* The settings may be zero, for libhiz's defaults, camera_conventions and the workload's boxes. */
typedef struct {
    const char *name; /* of the row */
    uint32_t precision, block_size;
    const hiz_conventions *conventions;
    const shapes *shapes;

    double kept, rasterised, wrongly_hidden;
    bool wrong;
} kept_sums;

/* Adds the workload's current view, of which the oracle keeps `rasterised` objects. `origin` may be
 * NULL. */
void kept_add_query(bench *b, workload *w, const double *origin, uint32_t rasterised,
                    kept_sums *sums);

/* Does the same, with the oracle for boxes. */
void kept_add_view(bench *b, workload *w, const double *origin, kept_sums *sums);

void kept_report(bench *b, const kept_sums *sums);

#endif
