/* A workload with no locality: cubes in random order, tested against a depth buffer of noise. */
#ifndef BENCH_RANDOM_BOXES_H
#define BENCH_RANDOM_BOXES_H

#include "bench/workload.h"

/* The new workload also becomes the report's subject. */
workload *workload_random(bench *b, uint32_t count);

#endif
