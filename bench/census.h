/* Counts the GL context's objects, the library's among them. */
#ifndef BENCH_CENSUS_H
#define BENCH_CENSUS_H

typedef struct {
    double objects;
    double buffer_megabytes;
} census;

census census_take(void);

#endif
