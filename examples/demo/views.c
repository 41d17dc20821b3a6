/* Culls against the finished depth of each view, and compares the results with both oracles. */
#include "examples/demo/demo.h"
#include "examples/demo/picture.h"
#include "tools/gpu.h"
#include "tools/memory.h"
#include "tools/oracle.h"
#include "tools/progress.h"
#include "tools/require.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct {
    hiz_context *context;
    renderer *painter;
    const render_target *target;
    uint32_t precision;
    hiz_pyramid *pyramid;
    GLuint reason_buffer;
    uint32_t *reasons, *oracle_flags;
} view_checker;

typedef struct {
    result_counts counts;
    uint64_t rasterised;
    double rebuild_ms, query_ms;
} view_stats;

static void query(const view_checker *checker)
{
    const renderer *painter = checker->painter;
    const hiz_objects *objects = HIZ_DESC(hiz_objects, .count = painter->world->object_count,
                                          .bounds = HIZ_DESC(hiz_array, .buffer = painter->bounds));
    const hiz_outputs *outputs =
        HIZ_DESC(hiz_outputs, .result_format = HIZ_RESULT_REASON,
                 .results = HIZ_DESC(hiz_array, .buffer = checker->reason_buffer));
    const hiz_query_desc *desc = HIZ_DESC(hiz_query_desc, .precision = checker->precision,
                                          .objects = objects, .outputs = outputs);
    require_hiz(checker->context, hiz_query_aabbs(checker->pyramid, desc));
}

/* Marks the objects that own a pixel and yet were dropped. */
static void check_reasons(const view_checker *checker, uint32_t count)
{
    oracle_pixel_owners(checker->target, count, checker->oracle_flags);
    for (uint32_t i = 0; i < count; i++)
        if (checker->oracle_flags[i] && checker->reasons[i] != HIZ_REASON_VISIBLE)
            checker->reasons[i] = REASON_WRONGLY_HIDDEN;
}

static view_stats check_view(const view_checker *checker, camera view, render_pass pass)
{
    const uint32_t count = checker->painter->world->object_count;
    const mat4s matrix = camera_matrix(view, checker->target->width, checker->target->height);
    view_stats found = {0};
    renderer_render(checker->painter, checker->target, pass, matrix);

    /* The first calls compile the shaders, so they are not timed. */
    two_phase_rebuild(checker->context, checker->pyramid, checker->target, matrix);
    query(checker);
    gpu_timer timer = gpu_timer_start();
    two_phase_rebuild(checker->context, checker->pyramid, checker->target, matrix);
    found.rebuild_ms = gpu_timer_stop(timer);
    timer = gpu_timer_start();
    query(checker);
    found.query_ms = gpu_timer_stop(timer);

    gpu_read_buffer(checker->reason_buffer, count * sizeof(uint32_t), checker->reasons);
    check_reasons(checker, count);
    found.counts = results_count(checker->reasons, count);
    found.rasterised =
        oracle_rasterised_boxes(checker->painter, checker->target, view, checker->oracle_flags);
    return found;
}

static void add_stats(view_stats *sum, view_stats found)
{
    for (int v = 0; v < RESULT_COUNT; v++)
        sum->counts.of[v] += found.counts.of[v];
    sum->rasterised += found.rasterised;
    sum->rebuild_ms += found.rebuild_ms;
    sum->query_ms += found.query_ms;
}

static void print_heading(void)
{
    printf("%5s", "view");
    for (int v = 0; v < RESULT_COUNT; v++)
        printf(" %*s", v == RESULT_WRONG ? 15 : 8, result_styles[v].name);
    printf(" %11s %6s %11s %9s\n", "rasterised", "ratio", "rebuild ms", "query ms");
}

/* Prints the rest of a row, after its label. */
static void print_stats(view_stats found)
{
    for (int v = 0; v < RESULT_COUNT; v++)
        printf(" %*" PRIu64, v == RESULT_WRONG ? 15 : 8, found.counts.of[v]);
    printf(" %11" PRIu64, found.rasterised);
    if (found.rasterised)
        printf(" %6.3f", (double)found.counts.of[RESULT_KEPT] / (double)found.rasterised);
    else
        printf(" %6s", "-");
    printf(" %11.3f %9.3f\n", found.rebuild_ms, found.query_ms);
}

static bool check_views(const view_checker *checker, const demo_options *options)
{
    const scene *world = checker->painter->world;
    view_stats total = {0};
    bool written = false;
    print_heading();
    progress_begin("checking views", world->view_count);
    for (uint32_t i = 0; i < world->view_count; i++) {
        const bool pictured = i + 1 == options->view;
        const view_stats found =
            check_view(checker, world->views[i], pictured ? PASS_SHADED : PASS_IDS);
        printf("%5u", i + 1);
        print_stats(found);
        add_stats(&total, found);
        if (pictured)
            written =
                picture_write(options->output,
                              &(culled_view){checker->context, checker->pyramid, checker->painter,
                                             checker->target, world->views[i], checker->reasons});
        progress_advance();
    }
    progress_end();
    printf("total");
    print_stats(total);

    if (written)
        printf("wrote view %u to %s\n", options->view, options->output);
    if (total.counts.of[RESULT_WRONG])
        fputs("objects that own a pixel were dropped: please report this scene\n", stderr);
    return written && !total.counts.of[RESULT_WRONG];
}

bool run_views(hiz_context *context, renderer *painter, const render_target *target,
               const demo_options *options)
{
    const uint32_t count = painter->world->object_count;
    view_checker checker = {
        .context = context,
        .painter = painter,
        .target = target,
        .precision = options->culling.precision,
        .reason_buffer = gpu_buffer(count * sizeof(uint32_t), NULL),
        .reasons = allocate(count, sizeof(uint32_t)),
        .oracle_flags = allocate(count, sizeof(uint32_t)),
    };
    /* In a larger block, a sample would be compared with its neighbours' depths too. */
    const hiz_pyramid_desc *desc = HIZ_DESC(
        hiz_pyramid_desc, .kind = options->culling.kind, .conventions = &camera_conventions,
        .width = target->width, .height = target->height,
        .block_size = options->culling.precision == HIZ_PRECISION_EXACT ? 1 : 0);
    require_hiz(context, hiz_pyramid_create(context, desc, &checker.pyramid));

    const bool right = check_views(&checker, options);

    hiz_pyramid_destroy(checker.pyramid);
    glDeleteBuffers(1, &checker.reason_buffer);
    free(checker.reasons);
    free(checker.oracle_flags);
    return right;
}
