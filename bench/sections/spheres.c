#include "bench/kept.h"
#include "bench/sphere_oracle.h"

/* A vertex that is snapped outwards may give its object a pixel whose ray misses the sphere. */
static bool check_oracle(bench *b, const workload *w)
{
    const uint32_t missed = workload_count(w).wrongly_hidden;
    return report_check(&b->report, missed <= w->known_visible / 100,
                        "the oracle hides the spheres of %u of the %u objects that own a pixel",
                        missed, w->known_visible);
}

static void measure(bench *b, workload *w)
{
    shapes spheres = shapes_create(b, w, AS_SPHERES);
    kept_sums rows[] = {{"FAST", HIZ_PRECISION_FAST, .shapes = &spheres},
                        {"TIGHT", HIZ_PRECISION_TIGHT, .shapes = &spheres},
                        {"EXACT", HIZ_PRECISION_EXACT, .shapes = &spheres}};
    for (uint32_t view = 0; view < w->world->view_count; view++) {
        workload_look(w, view);
        const uint32_t rasterised = oracle_rasterised_spheres(w);
        const bool correct = check_oracle(b, w);
        for (kept_sums *row = rows; row < rows + COUNT_OF(rows); row++) {
            kept_add_query(b, w, NULL, rasterised, row);
            row->wrong |= !correct;
        }
    }
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        kept_report(b, &rows[i]);
    shapes_destroy(&spheres);
}

static void run(bench *b)
{
    report_note("each object is the sphere round its box; spheres are summed over the views");
    for_each_scene(b, measure);
}

const section section_spheres = {"spheres", "spheres kept against rasterised spheres", .run = run};
