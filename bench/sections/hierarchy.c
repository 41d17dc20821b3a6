#include "bench/gl_usage.h"
#include "bench/queries.h"
#include "tools/city.h"

typedef struct {
    figure creation, megabytes, query;
} costs;

static figure compare(bench *b, workload *w, query asked, const char *precision)
{
    char method[64];
    hiz_hierarchy *hierarchy = asked.hierarchy;
    asked.hierarchy = NULL;
    snprintf(method, sizeof method, "%s, flat", precision);
    const outcome flat = time_query(b, w, method, asked);
    REPORT(&b->report, method, CELL(flat.time, "us"), CELL(exactly(flat.kept), "kept"));

    asked.hierarchy = hierarchy;
    snprintf(method, sizeof method, "%s, hierarchy", precision);
    uint32_t tests = 0;
    const outcome with_bvh = check_hierarchy(b, w, asked, &tests);
    const figure time = measure_gpu(b, (timed_call){query_run, &asked}, !with_bvh.time.wrong);
    REPORT(&b->report, method, CELL(time, "us"), CELL(exactly(with_bvh.kept), "kept"),
           CELL(exactly(tests), "tests"), CELL(ratio(flat.time, time), "x the flat speed"));
    return time;
}

static costs measure(bench *b, uint32_t count, gl_usage before)
{
    workload *w = workload_city(b, count, CITY_STREET);
    workload_report_mix(b, w);
    query asked = {w, .pyramid = workload_pyramid(b, w, HIZ_KIND_DEFAULT)};

    const double start = clock_milliseconds();
    asked.hierarchy = hierarchy_of(b, w);
    glFinish();
    costs found = {.creation = {clock_milliseconds() - start, .wrong = !asked.hierarchy}};
    if (asked.hierarchy) {
        asked.precision = HIZ_PRECISION_FAST;
        compare(b, w, asked, "FAST");
        asked.precision = HIZ_PRECISION_TIGHT;
        found.query = compare(b, w, asked, "TIGHT");
    }
    hiz_pyramid_destroy(asked.pyramid);
    workload_destroy(w);
    found.megabytes = exactly(gl_usage_measure().buffer_megabytes - before.buffer_megabytes);
    REPORT(&b->report, "the hierarchy", CELL(found.creation, "ms to create"),
           CELL(found.megabytes, "MB"));

    hiz_hierarchy_destroy(asked.hierarchy);
    return found;
}

static void run(bench *b)
{
    bench_recreate_context(b);
    const gl_usage before = gl_usage_measure();
    const costs few = measure(b, b->scale.boxes, before);
    const costs many = measure(b, SCALING_FACTOR * b->scale.boxes, before);
    report_subject(&b->report, "%d times as many boxes", SCALING_FACTOR);
    REPORT(&b->report, "TIGHT, hierarchy", CELL(ratio(many.query, few.query), "x the time"));
    REPORT(&b->report, "the hierarchy", CELL(ratio(many.creation, few.creation), "x the creation"),
           CELL(ratio(many.megabytes, few.megabytes), "x the memory"));
}

const section section_hierarchy = {"hierarchy", "a hierarchy against the flat query, in a street",
                                   .run = run};
