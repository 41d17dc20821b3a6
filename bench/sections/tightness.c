#include "bench/queries.h"
#include "bench/raster.h"
#include "tools/memory.h"
#include "tools/oracle.h"

/* The baselines follow libhiz's rows in the table below. */
enum { TEXTBOOK = 8, RASTERISED, OCCLUSION_QUERIES, METHODS };
enum { HIZ, PER_PIXEL_HIZ, NBUFFER, PYRAMIDS };

static const hiz_pyramid_desc pyramid_descs[PYRAMIDS] = {
    [PER_PIXEL_HIZ] = {.block_size = 1}, [NBUFFER] = {.kind = HIZ_KIND_NBUFFER}};

static const struct {
    const char *name;
    uint32_t precision;
    int pyramid;
} methods[METHODS] = {{"Hi-Z COARSE", HIZ_PRECISION_COARSE, HIZ},
                      {"Hi-Z FAST", HIZ_PRECISION_FAST, HIZ},
                      {"Hi-Z TIGHT", HIZ_PRECISION_TIGHT, HIZ},
                      {"Hi-Z EXACT", HIZ_PRECISION_EXACT, HIZ},
                      {"Hi-Z EXACT, block size 1", HIZ_PRECISION_EXACT, PER_PIXEL_HIZ},
                      {"N-buffer COARSE", HIZ_PRECISION_COARSE, NBUFFER},
                      {"N-buffer FAST", HIZ_PRECISION_FAST, NBUFFER},
                      {"N-buffer TIGHT", HIZ_PRECISION_TIGHT, NBUFFER},
                      [TEXTBOOK] = {.name = "textbook 2x2"},
                      {.name = "rasterised boxes"},
                      {.name = "occlusion queries"}};

/* Sums over the views. */
typedef struct {
    double in_frustum, pixel_owners, oracle;
    struct {
        double kept, wrongly_hidden;
        figure *times;
    } methods[METHODS];
} totals;

typedef struct {
    hiz_pyramid *pyramids[PYRAMIDS];
    rasteriser raster;
    uint32_t *oracle;
} resources;

static outcome time_method(bench *b, workload *w, const resources *with, int method)
{
    switch (method) {
    case TEXTBOOK:
        return time_textbook(b, w);
    case RASTERISED:
        return time_rasterised_boxes(b, &with->raster, with->oracle);
    case OCCLUSION_QUERIES:
        return time_occlusion_queries(b, &with->raster, with->oracle);
    default:
        return time_query(b, w, methods[method].name,
                          (query){.pyramid = with->pyramids[methods[method].pyramid],
                                  .precision = methods[method].precision});
    }
}

static void add_view(bench *b, workload *w, const resources *with, uint32_t view, totals *sums)
{
    workload_look(w, view);
    for (int i = 0; i < PYRAMIDS; i++)
        workload_rebuild(b, w, with->pyramids[i]);
    sums->in_frustum += w->in_frustum;
    sums->pixel_owners += w->known_visible;
    sums->oracle += oracle_rasterised_boxes(&w->painter, &w->target, w->view, with->oracle);
    for (int method = 0; method < METHODS; method++) {
        const outcome result = time_method(b, w, with, method);
        if (result.time.wrong)
            report_note("that was view %u", view);
        sums->methods[method].kept += result.kept;
        sums->methods[method].wrongly_hidden += result.wrongly_hidden;
        sums->methods[method].times[view] = result.time;
    }
}

static void report_totals(bench *b, const totals *sums, uint32_t view_count)
{
    report *r = &b->report;
    const figure oracle = exactly(sums->oracle);
    REPORT(r, "objects that own a pixel", CELL(exactly(sums->pixel_owners), "kept"));
    REPORT(r, "rasterised boxes, the oracle", CELL(oracle, "kept"));
    REPORT(r, "frustum only", CELL(exactly(sums->in_frustum), "kept"),
           CELL(ratio(exactly(sums->in_frustum), oracle), "x rasterised"));
    for (int method = 0; method < METHODS; method++) {
        const figure time = median(sums->methods[method].times, view_count);
        const figure kept = {sums->methods[method].kept, .wrong = time.wrong};
        REPORT(r, methods[method].name, CELL(kept, "kept"),
               CELL(ratio(kept, oracle), "x rasterised"), CELL(time, "us"),
               CELL(exactly(sums->methods[method].wrongly_hidden), "wrongly hidden"));
    }
}

static void measure(bench *b, workload *w)
{
    const uint32_t view_count = w->world->view_count;
    resources with = {.raster = raster_create(w), .oracle = allocate(w->count, sizeof(uint32_t))};
    for (int i = 0; i < PYRAMIDS; i++)
        with.pyramids[i] = bench_pyramid(b, b->context, w->size, pyramid_descs[i]);
    figure *times = allocate(METHODS * view_count, sizeof *times);
    totals sums = {0};
    for (int method = 0; method < METHODS; method++)
        sums.methods[method].times = times + method * view_count;

    for (uint32_t view = 0; view < view_count; view++)
        add_view(b, w, &with, view, &sums);
    report_totals(b, &sums, view_count);

    free(times);
    free(with.oracle);
    raster_destroy(&with.raster);
    for (int i = 0; i < PYRAMIDS; i++)
        hiz_pyramid_destroy(with.pyramids[i]);
}

static void run(bench *b)
{
    report_note("boxes are summed over the views; the time is the median view's, without a build");
    report_note("data-centre GPUs rasterise slowly: the last two times say little about others");
    for_each_scene(b, measure);
}

const section section_tightness = {"tightness", "boxes kept against time, for every method",
                                   .run = run};
