#include "bench/queries.h"
#include "tools/city.h"

static void compare(bench *b, workload *w, double tight_target, double tight_aim)
{
    report *r = &b->report;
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
           CELL(ratio(fast.time, stream), "x stream", .at_most = 1.6),
           CELL(ratio(fast.time, textbook.time), "x textbook", .at_most = 1));
    const outcome tight =
        time_query(b, w, "TIGHT", (query){.pyramid = pyramid, .precision = HIZ_PRECISION_TIGHT});
    REPORT(r, "TIGHT", CELL(tight.time, "us"), CELL(percent(w, tight.kept), "% kept"),
           CELL(ratio(tight.time, fast.time), "x FAST", .at_most = tight_target, .aim = tight_aim));
    hiz_pyramid_destroy(pyramid);
}

static void run(bench *b)
{
    workload *w = workload_random(b, b->scale.boxes);
    workload_report_mix(b, w);
    compare(b, w, 0, 0);
    workload_destroy(w);

    w = workload_city(b, b->scale.boxes, CITY_OVERVIEW);
    REPORT(
        &b->report, "mix", CELL(percent(w, w->in_frustum), "% in the frustum", .at_least = 80),
        CELL(percent(w, w->known_visible), "% known to be visible", .at_least = 5, .at_most = 30));
    compare(b, w, 3, 2);
    workload_destroy(w);
}

const section section_query = {"query", "every precision on a million boxes", .run = run};
