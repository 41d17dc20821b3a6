#include "bench/queries.h"
#include "bench/random_boxes.h"

static void run(bench *b)
{
    static const char *const names[] = {[AS_CENTER_EXTENT] = "centre and extent",
                                        [AS_SPHERES] = "spheres",
                                        [AS_INSTANCES] = "instances"};
    workload *w = workload_random(b, b->scale.boxes);
    query asked = {.pyramid = workload_pyramid(b, w, HIZ_KIND_DEFAULT),
                   .precision = HIZ_PRECISION_FAST};
    const outcome plain = time_query(b, w, "min and max", asked);
    REPORT(&b->report, "min and max", CELL(plain.time, "us"),
           CELL(percent(w, plain.kept), "% kept"));
    for (shape_form form = 0; form < COUNT_OF(names); form++) {
        shapes objects = shapes_create(b, w, form);
        asked.shapes = &objects;
        const outcome shaped = time_query(b, w, names[form], asked);
        REPORT(&b->report, names[form], CELL(shaped.time, "us"),
               CELL(percent(w, shaped.kept), "% kept"),
               CELL(ratio(shaped.time, plain.time), "x min and max"));
        shapes_destroy(&objects);
    }
    hiz_pyramid_destroy(asked.pyramid);
    workload_destroy(w);
}

const section section_shapes = {"shapes", "flags at FAST for each form of bounds", .run = run};
