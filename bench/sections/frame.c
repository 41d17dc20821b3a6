#include "bench/dispatches.h"
#include "bench/hand_fused.h"
#include "bench/libhiz_frame.h"
#include "bench/random_boxes.h"
#include "tools/memory.h"

enum { GPU, CPU, DISPATCHES, FIRST_STEP, KEPT = FIRST_STEP + STEPS, CELLS };

static const char *const units[CELLS] = {"us",         "us CPU",   "dispatches", "us replay",
                                         "us rebuild", "us query", "% kept"};

enum { RESTORING, NOT_RESTORING, CONTEXTS };

/* The last two run only on the random set, since restoring state costs the same in any scene. */
static const struct {
    const char *name;
    uint32_t precision;
    int context;
} settings[] = {{"FAST", HIZ_PRECISION_FAST, RESTORING},
                {"TIGHT", HIZ_PRECISION_TIGHT, RESTORING},
                {"FAST, not restoring state", HIZ_PRECISION_FAST, NOT_RESTORING},
                {"TIGHT, not restoring state", HIZ_PRECISION_TIGHT, NOT_RESTORING}};
enum { SETTINGS = COUNT_OF(settings), SCENE_SETTINGS = SETTINGS - 2 };

typedef struct {
    const culler *method;
    int step;
} lone_step;

static hiz_status run_step(const void *data, uint32_t turn)
{
    const lone_step *lone = data;
    return lone->method->steps[lone->step](lone->method->state, turn);
}

static void measure_view(bench *b, const culler *method, image depth, figure cells[CELLS])
{
    const bool began =
        !frame_check(b, method, false).time.wrong && method->check_levels(b, method->state, depth);
    const uint64_t before = dispatches_so_far();
    const outcome repeat = frame_check(b, method, true);
    cells[DISPATCHES] = exactly((double)(dispatches_so_far() - before));
    cells[KEPT] = percent(method->frame->boxes, repeat.kept);

    const bool correct = began && !repeat.time.wrong;
    cells[GPU] = measure_gpu(b, (timed_call){frame_run, method}, correct);
    cells[CPU] = measure_cpu(b, (timed_call){frame_run, method}, correct);
    for (int step = 0; step < STEPS; step++)
        cells[FIRST_STEP + step] =
            measure_gpu(b, (timed_call){run_step, &(lone_step){method, step}}, correct);

    /* A context that does not restore state changes these, and the baselines rely on them. */
    glBindSampler(0, 0);
    glActiveTexture(GL_TEXTURE0);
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
        const image depth = {w->size.width, w->size.height, target_read_depth(&w->target)};
        for (size_t i = 0; i < count; i++)
            measure_view(b, &methods[i], depth, cells[i * view_count + view]);
        free(depth.depths);
    }
    for (size_t i = 0; i < count; i++)
        report_median(b, methods[i].name, cells + i * view_count, view_count);
    free(cells);
}

static void compare(bench *b, workload *w, hiz_context *const *contexts, int setting_count)
{
    frame_data frame = frame_data_create(b, w);
    hand_fused baseline = hand_fused_create(b, &frame);
    libhiz_frame states[SETTINGS];
    culler methods[1 + SETTINGS] = {hand_fused_culler(&baseline)};
    for (int i = 0; i < setting_count; i++) {
        states[i] =
            libhiz_frame_create(b, contexts[settings[i].context], &frame, settings[i].precision);
        methods[1 + i] = libhiz_frame_culler(&states[i], settings[i].name);
    }
    compare_views(b, &frame, methods, 1 + setting_count);
    for (int i = 0; i < setting_count; i++)
        libhiz_frame_destroy(&states[i]);
    hand_fused_destroy(&baseline);
    frame_data_destroy(&frame);
    workload_destroy(w);
}

static void run(bench *b)
{
    report_note(
        "the camera is still; libhiz's query alone follows no replay, so it writes every draw");
    if (b->software)
        report_note("a software renderer runs the shaders within the CPU's time");
    hiz_context *contexts[CONTEXTS];
    for (int i = 0; i < CONTEXTS; i++)
        contexts[i] = bench_create_context(
            b, (hiz_context_desc){.flags = i == NOT_RESTORING ? HIZ_CONTEXT_NO_STATE_RESTORE : 0,
                                  .get_proc_address = dispatches_get_proc_address});
    for (int i = 0; i < MAX_INSTANCE_COUNTS && b->scale.instances[i]; i++)
        compare(b, workload_random(b, b->scale.instances[i]), contexts, SETTINGS);
    for (const named_scene *s = b->scenes; s < b->scenes + b->scene_count; s++) {
        report_subject(&b->report, "%s", s->name);
        report_note("%u objects, the median of %u views", s->world.object_count,
                    s->world.view_count);
        compare(b, workload_create(b, (scene){0}, &s->world, GL_DEPTH_COMPONENT32F), contexts,
                SCENE_SETTINGS);
    }
    for (int i = 0; i < CONTEXTS; i++)
        hiz_context_destroy(contexts[i]);
}

const section section_frame = {"frame", "replay, rebuild and query of instances, with draws",
                               .run = run};
