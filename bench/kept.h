/* Counts the boxes that TIGHT keeps over a scene's views, and those that the oracle keeps. */
#ifndef BENCH_KEPT_H
#define BENCH_KEPT_H

#include "bench/workload.h"

typedef struct {
    const char *name; /* of the row */
    double kept, rasterised, wrongly_hidden;
    bool wrong;
} kept_sums;

/* Adds the workload's current view. `origin` may be NULL. */
void kept_add_view(bench *b, workload *w, const hiz_conventions *conventions, const double *origin,
                   kept_sums *sums);

void kept_report(bench *b, const kept_sums *sums);

#endif
