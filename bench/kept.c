#include "bench/kept.h"

#include "bench/queries.h"
#include "tools/oracle.h"

void kept_add_query(bench *b, workload *w, const double *origin, uint32_t rasterised,
                    kept_sums *sums)
{
    const hiz_pyramid_desc desc = {.conventions = sums->conventions,
                                   .block_size = sums->block_size};
    hiz_pyramid *pyramid = bench_pyramid(b, b->context, w->size, desc);
    const hiz_rebuild_desc *rebuild =
        HIZ_DESC(hiz_rebuild_desc, .source = HIZ_DESC(hiz_depth_source, .name = w->target.depth),
                 .world_to_clip = w->matrix.raw[0], .origin = origin);
    outcome result = {.time.wrong = true};
    if (pyramid && bench_succeeded(b, b->context, hiz_pyramid_rebuild(pyramid, rebuild))) {
        const query asked = {w, pyramid, .precision = sums->precision, .shapes = sums->shapes};
        result = workload_check(b, w, sums->name, (timed_call){query_run, &asked});
    }
    hiz_pyramid_destroy(pyramid);
    sums->rasterised += rasterised;
    sums->kept += result.kept;
    sums->wrongly_hidden += result.wrongly_hidden;
    sums->wrong |= result.time.wrong;
}

void kept_add_view(bench *b, workload *w, const double *origin, kept_sums *sums)
{
    const uint32_t rasterised = oracle_rasterised_boxes(&w->painter, &w->target, w->view, w->flags);
    kept_add_query(b, w, origin, rasterised, sums);
}

void kept_report(bench *b, const kept_sums *sums)
{
    const figure kept = {sums->kept, .wrong = sums->wrong}, oracle = exactly(sums->rasterised);
    REPORT(&b->report, sums->name, CELL(kept, "kept"), CELL(oracle, "rasterised"),
           CELL(ratio(kept, oracle), "x rasterised"),
           CELL(exactly(sums->wrongly_hidden), "wrongly hidden"));
}
