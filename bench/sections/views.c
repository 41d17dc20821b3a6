#include "bench/queries.h"
#include "tools/memory.h"

static void measure(bench *b, workload *w)
{
    const uint32_t view_count = w->world->view_count;
    figure *times = allocate(view_count, sizeof *times);
    hiz_pyramid *pyramid = bench_pyramid(b, b->context, w->size, (hiz_pyramid_desc){0});
    for (uint32_t view = 0; view < view_count; view++) {
        char method[32];
        snprintf(method, sizeof method, "view %u", view);
        workload_look(w, view);
        workload_rebuild(b, w, pyramid);
        const outcome tight = time_query(b, w, method, (query){.pyramid = pyramid});
        REPORT(&b->report, method, CELL(tight.time, "us"), CELL(exactly(tight.kept), "kept"),
               CELL(exactly(w->known_visible), "own a pixel"));
        times[view] = tight.time;
    }
    REPORT(&b->report, "median", CELL(median(times, view_count), "us"));
    hiz_pyramid_destroy(pyramid);
    free(times);
}

static void run(bench *b)
{
    for_each_scene(b, measure);
}

const section section_views = {"views", "a TIGHT query of each view of each scene", .run = run};
