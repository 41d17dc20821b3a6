#include "bench/measure.h"

#include "tools/memory.h"

extern const char bench_spin_comp[];

enum { RAISE_CLOCK_MILLISECONDS = 1500 };
enum { BATCH_MICROSECONDS = 1000, MAX_CALLS = 64, FIRST_SPIN = 1 << 15, LAST_SPIN = 1 << 22 };
enum { IDLE_CALLS_PER_BATCH = 150 };

typedef struct {
    timed_call work;
    uint32_t turn, calls;
    uint32_t spin; /* rounds of the spin shader; 0 once none was long enough */
    bool refused;
    batch_timer timer; /* zero for OpenGL */
} runner;

typedef struct {
    double gpu, cpu; /* microseconds for one call */
    bool cpu_bound;
} batch;

/* Returns the CPU's microseconds for one call. */
static double submit(runner *r)
{
    const double start = clock_milliseconds();
    for (uint32_t i = 0; i < r->calls; i++)
        r->refused |= r->work.run(r->work.data, r->turn++) != HIZ_OK;
    return 1e3 * (clock_milliseconds() - start) / r->calls;
}

static batch software_batch(runner *r)
{
    const gpu_timer timer = gpu_timer_start();
    const double cpu = submit(r);
    return (batch){.gpu = 1e3 * gpu_timer_stop(timer) / r->calls, .cpu = cpu};
}

/* The GPU gets the batch only once it is whole, so it never waits for the CPU. */
static batch recorded_batch(runner *r)
{
    r->timer.start(r->timer.data);
    const double cpu = submit(r);
    return (batch){.gpu = 1e3 * r->timer.stop(r->timer.data) / r->calls, .cpu = cpu};
}

static void keep_gpu_busy(bench *b, uint32_t rounds)
{
    glUseProgram(bench_program(b, bench_spin_comp));
    glUniform1ui(0, rounds);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, b->scratch);
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
}

/* The batch is queued behind a spinning shader. If the GPU has not reached the first timestamp by
 * the time the last call is submitted, then the GPU never waited for the CPU. */
static batch hardware_batch(bench *b, runner *r)
{
    GLuint stamps[2], started = 0;
    glGenQueries(2, stamps);
    keep_gpu_busy(b, r->spin);
    glQueryCounter(stamps[0], GL_TIMESTAMP);
    const double cpu = submit(r);
    glQueryCounter(stamps[1], GL_TIMESTAMP);
    glFlush();
    glGetQueryObjectuiv(stamps[0], GL_QUERY_RESULT_AVAILABLE, &started);

    GLuint64 at[2];
    for (int i = 0; i < 2; i++)
        glGetQueryObjectui64v(stamps[i], GL_QUERY_RESULT, &at[i]);
    glDeleteQueries(2, stamps);
    return (batch){1e-3 * (double)(at[1] - at[0]) / r->calls, cpu, started};
}

static double milliseconds_to_spin(bench *b)
{
    keep_gpu_busy(b, FIRST_SPIN);
    const gpu_timer timer = gpu_timer_start();
    keep_gpu_busy(b, 8 * FIRST_SPIN);
    return gpu_timer_stop(timer);
}

/* A GPU lowers its clocks while the CPU checks results, and raises them only under steady load. */
void raise_gpu_clock(bench *b)
{
    const double deadline = clock_milliseconds() + RAISE_CLOCK_MILLISECONDS;
    double spin = milliseconds_to_spin(b);
    while (b->fastest_spin && spin > 1.03 * b->fastest_spin && clock_milliseconds() < deadline) {
        keep_gpu_busy(b, 32 * FIRST_SPIN);
        spin = milliseconds_to_spin(b);
    }
    if (b->fastest_spin && spin > 1.03 * b->fastest_spin)
        report_note("the GPU is running at %.0f%% of its clock", 100 * b->fastest_spin / spin);
    b->fastest_spin = b->fastest_spin ? fmin(b->fastest_spin, spin) : spin;
}

static batch run_batch(bench *b, runner *r)
{
    if (r->timer.start)
        return recorded_batch(r);
    if (b->software)
        return software_batch(r);
    batch result = hardware_batch(b, r);
    while (result.cpu_bound && r->spin) {
        r->spin = r->spin < LAST_SPIN ? 2 * r->spin : 0;
        result = hardware_batch(b, r);
    }
    return result;
}

static figure checked_median(bench *b, const runner *r, figure *times, size_t count, bool correct)
{
    figure time = median(times, count);
    time.wrong = !correct || !report_check(&b->report, !r->refused, "a timed call was refused");
    return time;
}

static figure measure(bench *b, batch_timer timer, timed_call work, bool correct, bool on_cpu)
{
    if (!b->software)
        raise_gpu_clock(b);
    runner r = {.work = work, .calls = 1, .spin = FIRST_SPIN, .timer = timer};
    r.calls = (uint32_t)fmin(ceil(BATCH_MICROSECONDS / run_batch(b, &r).gpu), MAX_CALLS);

    figure *times = allocate(b->scale.batches, sizeof *times);
    for (int i = 0; i < b->scale.batches; i++) {
        const batch timed = run_batch(b, &r);
        times[i] = on_cpu ? exactly(timed.cpu) : (figure){timed.gpu, false, timed.cpu_bound};
    }
    const figure time = checked_median(b, &r, times, b->scale.batches, correct);
    free(times);
    return time;
}

figure measure_gpu(bench *b, timed_call work, bool correct)
{
    return measure(b, (batch_timer){0}, work, correct, false);
}

figure measure_cpu(bench *b, timed_call work, bool correct)
{
    return measure(b, (batch_timer){0}, work, correct, true);
}

figure measure_gpu_with(bench *b, batch_timer timer, timed_call work, bool correct)
{
    return measure(b, timer, work, correct, false);
}

figure measure_cpu_with(bench *b, batch_timer timer, timed_call work, bool correct)
{
    return measure(b, timer, work, correct, true);
}

figure measure_from_idle(bench *b, timed_call work, bool correct)
{
    if (!b->software)
        raise_gpu_clock(b);
    runner r = {.work = work, .calls = 1};
    const int count = b->scale.batches * (b->software ? 1 : IDLE_CALLS_PER_BATCH);
    figure *times = allocate(count, sizeof *times);
    for (int i = 0; i < count; i++) {
        glFinish();
        times[i] = exactly(submit(&r));
    }
    const figure time = checked_median(b, &r, times, count, correct);
    free(times);
    return time;
}

static int by_value(const void *a, const void *b)
{
    const double left = ((const figure *)a)->value, right = ((const figure *)b)->value;
    return (left > right) - (left < right);
}

figure median(figure *figures, size_t count)
{
    qsort(figures, count, sizeof *figures, by_value);
    figure middle = exactly((figures[(count - 1) / 2].value + figures[count / 2].value) / 2);
    for (size_t i = 0; i < count; i++) {
        middle.wrong |= figures[i].wrong;
        middle.cpu_bound |= figures[i].cpu_bound;
    }
    return middle;
}
