#include "bench/gl_usage.h"
#include "bench/queries.h"
#include "bench/random_boxes.h"
#include "tools/city.h"

static const struct {
    const char *name;
    uint32_t precision;
} methods[] = {
    {"COARSE", HIZ_PRECISION_COARSE}, {"FAST", HIZ_PRECISION_FAST}, {"TIGHT", HIZ_PRECISION_TIGHT}};

typedef struct {
    figure times[COUNT_OF(methods)];
    figure megabytes;
} costs;

static costs measure(bench *b, workload *w, gl_usage before)
{
    workload_report_mix(b, w);
    const figure stream = time_stream(b, w);
    REPORT(&b->report, "stream", CELL(stream, "us"));

    costs found;
    hiz_pyramid *pyramid = workload_pyramid(b, w, HIZ_KIND_DEFAULT);
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        const outcome result = time_query(
            b, w, methods[i].name, (query){.pyramid = pyramid, .precision = methods[i].precision});
        found.times[i] = result.time;
        REPORT(&b->report, methods[i].name, CELL(result.time, "us"),
               CELL(percent(w, result.kept), "% kept"),
               CELL(ratio(result.time, stream), "x stream"));
    }
    workload_destroy(w);
    found.megabytes = exactly(gl_usage_measure().buffer_megabytes - before.buffer_megabytes +
                              1e-6 * (double)bench_pyramid_info(pyramid).memory_bytes);
    REPORT(&b->report, "libhiz's memory", CELL(found.megabytes, "MB"));
    hiz_pyramid_destroy(pyramid);
    return found;
}

static void report_growth(bench *b, const char *set, costs few, costs many)
{
    report_subject(&b->report, "%s, %d times as many boxes", set, SCALING_FACTOR);
    for (size_t i = 0; i < COUNT_OF(methods); i++)
        REPORT(&b->report, methods[i].name, CELL(ratio(many.times[i], few.times[i]), "x the time"));
    REPORT(&b->report, "libhiz's memory",
           CELL(ratio(many.megabytes, few.megabytes), "x the memory"));
}

static void run(bench *b)
{
    const uint32_t count = b->scale.boxes;
    report_note("these queries write only results; most other outputs take memory for each box");
    bench_recreate_context(b);
    const gl_usage before = gl_usage_measure();
    const costs few_random = measure(b, workload_random(b, count), before);
    const costs small_city = measure(b, workload_city(b, count, CITY_OVERVIEW), before);
    const costs many_random = measure(b, workload_random(b, SCALING_FACTOR * count), before);
    const costs large_city =
        measure(b, workload_city(b, SCALING_FACTOR * count, CITY_OVERVIEW), before);
    report_growth(b, "random", few_random, many_random);
    report_growth(b, "city", small_city, large_city);
}

const section section_scaling = {"scaling", "time and memory from 1 to 16 million boxes",
                                 .run = run};
