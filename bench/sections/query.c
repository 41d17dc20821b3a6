#include "bench/queries.h"
#include "bench/random_boxes.h"
#include "tools/city.h"

static void compare(bench *b, workload *w)
{
    report *r = &b->report;
    workload_report_mix(b, w);
    const figure stream = time_stream(b, w);
    REPORT(r, "stream", CELL(stream, "us"));
    const outcome textbook = time_textbook(b, w);
    REPORT(r, "textbook", CELL(textbook.time, "us"), CELL(percent(w, textbook.kept), "% kept"));

    hiz_pyramid *pyramid = workload_pyramid(b, w, HIZ_KIND_DEFAULT);
    const outcome coarse =
        time_query(b, w, "COARSE", (query){.pyramid = pyramid, .precision = HIZ_PRECISION_COARSE});
    REPORT(r, "COARSE", CELL(coarse.time, "us"), CELL(percent(w, coarse.kept), "% kept"),
           CELL(ratio(coarse.time, stream), "x stream"));
    const outcome fast =
        time_query(b, w, "FAST", (query){.pyramid = pyramid, .precision = HIZ_PRECISION_FAST});
    REPORT(r, "FAST", CELL(fast.time, "us"), CELL(percent(w, fast.kept), "% kept"),
           CELL(ratio(fast.time, stream), "x stream"),
           CELL(ratio(fast.time, textbook.time), "x textbook"));
    const outcome tight =
        time_query(b, w, "TIGHT", (query){.pyramid = pyramid, .precision = HIZ_PRECISION_TIGHT});
    REPORT(r, "TIGHT", CELL(tight.time, "us"), CELL(percent(w, tight.kept), "% kept"),
           CELL(ratio(tight.time, fast.time), "x FAST"));
    hiz_pyramid_destroy(pyramid);
    workload_destroy(w);
}

static void run(bench *b)
{
    compare(b, workload_random(b, b->scale.boxes));
    compare(b, workload_city(b, b->scale.boxes, CITY_OVERVIEW));
}

const section section_query = {"query", "COARSE, FAST and TIGHT on a million boxes", .run = run};
