#include "bench/dispatches.h"
#include "bench/libhiz_frame.h"
#include "bench/random_boxes.h"
#include "tools/memory.h"

enum { GPU, CPU, DISPATCHES, REPLAY_ALONE, QUERY_ALONE, KEPT, CELLS };

static const char *const units[CELLS] = {"us",        "us CPU",   "dispatches",
                                         "us replay", "us query", "% kept"};

static void measure_view(bench *b, const culler *method, figure cells[CELLS])
{
    const outcome first = frame_check(b, method, false);
    const uint64_t before = dispatches_so_far();
    const outcome repeat = frame_check(b, method, true);
    cells[DISPATCHES] = exactly((double)(dispatches_so_far() - before));
    cells[KEPT] = percent(method->frame->boxes, repeat.kept);

    const bool correct = !first.time.wrong && !repeat.time.wrong;
    cells[GPU] = measure_gpu(b, (timed_call){frame_run, method}, correct);
    cells[CPU] = measure_cpu(b, (timed_call){frame_run, method}, correct);
    cells[REPLAY_ALONE] = measure_gpu(b, (timed_call){method->replay, method->state}, correct);
    cells[QUERY_ALONE] = measure_gpu(b, (timed_call){method->query, method->state}, correct);
}

static void report_median(bench *b, const char *name, figure (*views)[CELLS], uint32_t view_count)
{
    cell row[CELLS];
    figure *column = allocate(view_count, sizeof *column);
    for (int at = 0; at < CELLS; at++) {
        for (uint32_t view = 0; view < view_count; view++)
            column[view] = views[view][at];
        row[at] = CELL(median(column, view_count), units[at]);
    }
    report_row(&b->report, name, row, CELLS);
    free(column);
}

/* A workload without views has its depth already. */
static void compare_views(bench *b, const frame_data *frame, const culler *methods, size_t count)
{
    workload *w = frame->boxes;
    const uint32_t view_count = w->world->view_count ? w->world->view_count : 1;
    figure(*cells)[CELLS] = allocate(count * view_count, sizeof *cells);
    for (uint32_t view = 0; view < view_count; view++) {
        if (w->world->view_count)
            workload_look(w, view);
        frame_data_copy_depth(frame);
        for (size_t i = 0; i < count; i++)
            measure_view(b, &methods[i], cells[i * view_count + view]);
    }
    for (size_t i = 0; i < count; i++)
        report_median(b, methods[i].name, cells + i * view_count, view_count);
    free(cells);
}

static void compare(bench *b, workload *w, hiz_context *context)
{
    frame_data frame = frame_data_create(b, w);
    libhiz_frame fast = libhiz_frame_create(b, context, &frame, HIZ_PRECISION_FAST);
    libhiz_frame tight = libhiz_frame_create(b, context, &frame, HIZ_PRECISION_TIGHT);
    const culler methods[] = {libhiz_frame_culler(&fast, "FAST"),
                              libhiz_frame_culler(&tight, "TIGHT")};
    compare_views(b, &frame, methods, COUNT_OF(methods));
    libhiz_frame_destroy(&fast);
    libhiz_frame_destroy(&tight);
    frame_data_destroy(&frame);
    workload_destroy(w);
}

static void run(bench *b)
{
    report_note("the camera is still; a query alone follows no replay, so it writes every draw");
    if (b->software)
        report_note("a software renderer runs the shaders within the CPU's time");
    hiz_context *context = bench_create_context(
        b, (hiz_context_desc){.get_proc_address = dispatches_get_proc_address});
    for (int i = 0; i < MAX_INSTANCE_COUNTS && b->scale.instances[i]; i++)
        compare(b, workload_random(b, b->scale.instances[i]), context);
    for (const named_scene *s = b->scenes; s < b->scenes + b->scene_count; s++) {
        report_subject(&b->report, "%s", s->name);
        report_note("%u objects, the median of %u views", s->world.object_count,
                    s->world.view_count);
        compare(b, workload_create(b, (scene){0}, &s->world, GL_DEPTH_COMPONENT32F), context);
    }
    hiz_context_destroy(context);
}

const section section_frame = {"frame", "replay, rebuild and query of instances, with draws",
                               .run = run};
