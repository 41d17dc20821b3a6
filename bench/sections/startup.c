#include "bench/workload.h"

/* libhiz logs each compile at this level. */
static void count_compiles(void *user, uint32_t level, const char *message)
{
    (void)message;
    *(int *)user += level == HIZ_LOG_INFO;
}

typedef struct {
    hiz_pyramid *pyramid;
    const hiz_rebuild_desc *rebuild;
    const hiz_query_desc *query;
} frame;

static hiz_status run_frame(const void *data, uint32_t turn)
{
    (void)turn;
    const frame *f = data;
    const hiz_status status = hiz_pyramid_rebuild(f->pyramid, f->rebuild);
    return status == HIZ_OK ? hiz_query_aabbs(f->pyramid, f->query) : status;
}

static void start_up(bench *b, workload *w, frame *first)
{
    int compiles = 0;
    glFinish();
    const double start = clock_milliseconds();
    b->context =
        bench_create_context(b, (hiz_context_desc){.log = count_compiles, .log_user = &compiles});
    first->pyramid = bench_pyramid(b, b->context, w->size, (hiz_pyramid_desc){0});
    const bool warm = bench_succeeded(
        b, b->context, hiz_pyramid_warm_up(first->pyramid, first->rebuild, first->query));
    const double warmed = clock_milliseconds();
    const int early_compiles = compiles;
    const outcome result = workload_check(b, w, "first frame", (timed_call){run_frame, first});
    const double end = clock_milliseconds();

    const bool ready = report_check(&b->report, compiles == early_compiles,
                                    "%d compiles followed the warm-up", compiles - early_compiles);
    const figure total = {.value = end - start, .wrong = !warm || !ready || result.time.wrong};
    REPORT(&b->report, "creation and warm-up", CELL(exactly(warmed - start), "ms"),
           CELL(exactly(early_compiles), "shaders"));
    REPORT(&b->report, "first frame, read back", CELL(exactly(end - warmed), "ms"));
    REPORT(&b->report, "creation to first result", CELL(total, "ms"));
    hiz_pyramid_destroy(first->pyramid);
    hiz_context_destroy(b->context);
    b->context = NULL;
}

static void run(bench *b)
{
    workload *w = workload_scene(b, &b->city.world);
    workload_look(w, 0);
    const hiz_objects *objects = HIZ_DESC(hiz_objects, .count = w->count,
                                          .bounds = HIZ_DESC(hiz_array, .buffer = w->copies[0]));
    const hiz_outputs *outputs =
        HIZ_DESC(hiz_outputs, .results = HIZ_DESC(hiz_array, .buffer = w->results));
    frame first = {.rebuild =
                       HIZ_DESC(hiz_rebuild_desc,
                                .source = HIZ_DESC(hiz_depth_source, .name = w->target.depth),
                                .world_to_clip = w->matrix.raw[0]),
                   .query = HIZ_DESC(hiz_query_desc, .objects = objects, .outputs = outputs)};
    start_up(b, w, &first);
    workload_destroy(w);
}

const section section_startup = {"startup", "context creation to first result, cold shader cache",
                                 .run = run, .cold_start = true};
