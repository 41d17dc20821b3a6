/* The reference for spheres, which casts a ray through each pixel on the CPU. */
#ifndef BENCH_SPHERE_ORACLE_H
#define BENCH_SPHERE_ORACLE_H

#include "bench/workload.h"

/* Sets the workload's flag of each box whose solid sphere_round() has a point on a pixel's ray, at
 * most 2e-7 behind the depth of the current view. Returns the number of those. */
uint32_t oracle_rasterised_spheres(workload *w);

#endif
