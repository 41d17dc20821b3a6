/* Times calls in batches, and gives the median batch's microseconds for one call. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "bench/bench.h"

/* One call, with its barrier. `turn` counts up, to choose among the inputs. A timed_call binds all
 * that it needs each time; baselines return HIZ_OK. */
typedef struct {
    hiz_status (*run)(const void *data, uint32_t turn);
    const void *data;
} timed_call;

/* `correct` says whether the timed_call passed its check. */
figure measure_gpu(bench *b, timed_call work, bool correct);

/* The time that the call takes to return, while the GPU is busy with earlier work. */
figure measure_cpu(bench *b, timed_call work, bool correct);

/* Sorts the figures. The result has the doubts of all. */
figure median(figure *figures, size_t count);

/* Every measurement starts with this. Call it once at the start too, when the clock is high. */
void raise_gpu_clock(bench *b);

#endif
