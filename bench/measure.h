/* Times calls in batches, and gives the median batch's microseconds for one call. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "bench/bench.h"

/* One call to be timed, with its barrier. `turn` counts the calls, so that `run` can cycle through
 * its inputs. `run` must bind everything that it needs each time. Baselines return HIZ_OK. */
typedef struct {
    hiz_status (*run)(const void *data, uint32_t turn);
    const void *data;
} timed_call;

/* `correct` says whether the call's results passed their check. */
figure measure_gpu(bench *b, timed_call work, bool correct);

/* Measures how long the call takes to return, while the GPU is busy with earlier work. */
figure measure_cpu(bench *b, timed_call work, bool correct);

/* Measures single calls that wait for the GPU themselves, by the clock from an idle GPU. */
figure measure_from_idle(bench *b, timed_call work, bool correct);

/* Times the batches of another API than OpenGL. Its `stop` waits for the GPU, and returns the
 * milliseconds since `start`. */
typedef struct {
    void (*start)(void *data);
    double (*stop)(void *data);
    void *data;
} batch_timer;

figure measure_gpu_with(bench *b, batch_timer timer, timed_call work, bool correct);
figure measure_cpu_with(bench *b, batch_timer timer, timed_call work, bool correct);

/* Sorts the figures in place. The median is wrong or CPU-bound if any of them is. */
figure median(figure *figures, size_t count);

/* Loads the GPU until its clock is back at the highest speed seen. Every measurement starts with
 * this. Call it once at start-up too, while the clock is high, to find that speed. */
void raise_gpu_clock(bench *b);

#endif
