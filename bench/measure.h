/* Times calls in batches, and gives the median batch's microseconds for one call. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "bench/bench.h"

/* One call, with its barrier. `turn` counts up, to choose among the inputs. A job binds all that it
 * needs each time; baselines return HIZ_OK. */
typedef struct {
    hiz_status (*run)(const void *data, uint32_t turn);
    const void *data;
} job;

/* `correct` says whether the job passed its check. */
figure measure_gpu(bench *b, job work, bool correct);

/* The time that the call takes to return, while the GPU is busy with earlier work. */
figure measure_cpu(bench *b, job work, bool correct);

/* Sorts the figures. The result has the doubts of all. */
figure median(figure *figures, size_t count);

/* Every measurement starts with this. Call it once at the start too, when the clock is high. */
void wake_gpu(bench *b);

#endif
