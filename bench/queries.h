/* libhiz's query and its compute-shader baselines, on a workload's boxes. */
#ifndef BENCH_QUERIES_H
#define BENCH_QUERIES_H

#include "bench/shapes.h"

typedef struct {
    const workload *boxes;
    hiz_pyramid *pyramid;
    uint32_t precision;
    const shapes *shapes;     /* in place of the boxes */
    hiz_hierarchy *hierarchy; /* likewise */
    const hiz_array *test_count;
    const hiz_outputs *outputs; /* by default, flags in the workload's results */
} query;

/* Runs the `query` at `data`, as the function of a timed_call. */
hiz_status query_run(const void *data, uint32_t turn);

/* Each of these checks its results, and then times the call. */
outcome time_query(bench *b, workload *w, const char *method, query asked);
outcome time_textbook(bench *b, workload *w);
figure time_stream(bench *b, workload *w);

hiz_hierarchy *hierarchy_of(bench *b, const workload *w);

/* Checks a query with a hierarchy, and counts the nodes and boxes that it tests. */
outcome check_hierarchy(bench *b, workload *w, query asked, uint32_t *tests);

#endif
