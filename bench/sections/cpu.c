#include "bench/queries.h"

static hiz_status run_rebuild(const void *data, uint32_t turn)
{
    (void)turn;
    const query *asked = data;
    return bench_rebuild(asked->pyramid, asked->boxes->target.depth, &asked->boxes->matrix);
}

static hiz_status run_frame(const void *data, uint32_t turn)
{
    const hiz_status status = run_rebuild(data, turn);
    return status == HIZ_OK ? query_run(data, turn) : status;
}

static void time_frame(bench *b, workload *w, const char *method, uint32_t flags)
{
    hiz_context *shared = b->context;
    b->context = bench_create_context(b, (hiz_context_desc){.flags = flags});
    const query asked = {w,
                         .pyramid = bench_pyramid(b, b->context, w->size, (hiz_pyramid_desc){0})};
    const bool correct = !workload_check(b, w, method, (timed_call){run_frame, &asked}).time.wrong;
    const figure both = measure_cpu(b, (timed_call){run_frame, &asked}, correct);
    const figure rebuild = measure_cpu(b, (timed_call){run_rebuild, &asked}, correct);
    const figure ask = measure_cpu(b, (timed_call){query_run, &asked}, correct);
    REPORT(&b->report, method, CELL(both, "us"), CELL(rebuild, "us rebuild alone"),
           CELL(ask, "us query alone"));
    hiz_pyramid_destroy(asked.pyramid);
    hiz_context_destroy(b->context);
    b->context = shared;
}

static void run(bench *b)
{
    if (b->software)
        report_note("a software renderer runs the shaders within these calls");
    workload *w = workload_scene(b, &b->city.world);
    workload_look(w, 0);
    time_frame(b, w, "restoring state", 0);
    time_frame(b, w, "not restoring state", HIZ_CONTEXT_NO_STATE_RESTORE);
    glBindSampler(0, 0); /* the baselines sample with their textures' own state */
    glActiveTexture(GL_TEXTURE0);
    workload_destroy(w);
}

const section section_cpu = {"cpu", "CPU time for one rebuild and one query", .run = run};
