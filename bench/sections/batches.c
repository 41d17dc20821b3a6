#include "bench/random_boxes.h"

#include <sys/param.h>

enum { BOXES = 10000, BATCHES = 5 };

typedef struct {
    const workload *boxes;
    hiz_pyramid *pyramid;
    uint32_t count;
} batches;

static hiz_status run_batches(const void *data, uint32_t turn)
{
    const batches *split = data;
    const workload *w = split->boxes;
    hiz_status status = HIZ_OK;
    for (uint32_t i = 0; status == HIZ_OK && i < split->count; i++) {
        const uint32_t first = w->count * i / split->count, end = w->count * (i + 1) / split->count;
        const hiz_array *bounds = HIZ_DESC(hiz_array, .buffer = w->copies[turn % w->copy_count],
                                           .offset = first * sizeof(aabb));
        const hiz_array *flags =
            HIZ_DESC(hiz_array, .buffer = w->results, .offset = first * sizeof(uint32_t));
        status = hiz_query_aabbs(
            split->pyramid,
            HIZ_DESC(hiz_query_desc, .precision = HIZ_PRECISION_TIGHT,
                     .objects = HIZ_DESC(hiz_objects, .count = end - first, .bounds = bounds),
                     .outputs = HIZ_DESC(hiz_outputs, .results = flags)));
    }
    return status;
}

static void run(bench *b)
{
    workload *w = workload_random(b, MIN(BOXES, b->scale.boxes));
    batches split = {w, workload_pyramid(b, w, HIZ_KIND_DEFAULT), 1};
    const timed_call work = {run_batches, &split};
    const outcome whole = workload_measure(b, w, "one query", work);
    REPORT(&b->report, "one query", CELL(whole.time, "us"), CELL(exactly(whole.kept), "kept"));
    split.count = BATCHES;
    const outcome parts = workload_measure(b, w, "five queries", work);
    REPORT(&b->report, "five queries", CELL(parts.time, "us"), CELL(exactly(parts.kept), "kept"),
           CELL(ratio(parts.time, whole.time), "x one query"));
    hiz_pyramid_destroy(split.pyramid);
    workload_destroy(w);
}

const section section_batches = {"batches", "the same boxes at TIGHT in one query and in five",
                                 .run = run};
