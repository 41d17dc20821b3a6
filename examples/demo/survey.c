/* Judges libhiz on the finished depth of each view, against both oracles. */
#include "examples/demo/demo.h"
#include "examples/demo/picture.h"
#include "tools/gpu.h"
#include "tools/memory.h"
#include "tools/oracle.h"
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
} surveyor;

typedef struct {
    verdict_counts counts;
    uint64_t rasterised;
    double rebuild_ms, query_ms;
} findings;

static void rebuild(const surveyor *survey, mat4s world_to_clip)
{
    const hiz_depth_source *source = HIZ_DESC(hiz_depth_source, .name = survey->target->depth);
    const hiz_rebuild_desc *desc =
        HIZ_DESC(hiz_rebuild_desc, .source = source, .world_to_clip = world_to_clip.raw[0]);
    require_hiz(survey->context, hiz_pyramid_rebuild(survey->pyramid, desc));
}

static void query(const surveyor *survey)
{
    const renderer *painter = survey->painter;
    const hiz_objects *objects = HIZ_DESC(hiz_objects, .count = painter->world->object_count,
                                          .bounds = HIZ_DESC(hiz_array, .buffer = painter->bounds));
    const hiz_outputs *outputs =
        HIZ_DESC(hiz_outputs, .result_format = HIZ_RESULT_REASON,
                 .results = HIZ_DESC(hiz_array, .buffer = survey->reason_buffer));
    const hiz_query_desc *desc = HIZ_DESC(hiz_query_desc, .precision = survey->precision,
                                          .objects = objects, .outputs = outputs);
    require_hiz(survey->context, hiz_query_aabbs(survey->pyramid, desc));
}

/* Marks the objects that own a pixel and yet were dropped. */
static void check_reasons(const surveyor *survey, uint32_t count)
{
    oracle_pixel_owners(survey->target, count, survey->oracle_flags);
    for (uint32_t i = 0; i < count; i++)
        if (survey->oracle_flags[i] && survey->reasons[i] != HIZ_REASON_VISIBLE)
            survey->reasons[i] = REASON_WRONGLY_HIDDEN;
}

static findings survey_view(const surveyor *survey, camera view, render_pass pass)
{
    const uint32_t count = survey->painter->world->object_count;
    const mat4s matrix = camera_matrix(view, survey->target->width, survey->target->height);
    findings found = {0};
    renderer_render(survey->painter, survey->target, pass, matrix);

    /* The first use of a shader compiles it, which is no part of a frame's time. */
    rebuild(survey, matrix);
    query(survey);
    gpu_timer timer = gpu_timer_start();
    rebuild(survey, matrix);
    found.rebuild_ms = gpu_timer_stop(timer);
    timer = gpu_timer_start();
    query(survey);
    found.query_ms = gpu_timer_stop(timer);

    gpu_read_buffer(survey->reason_buffer, count * sizeof(uint32_t), survey->reasons);
    check_reasons(survey, count);
    found.counts = verdicts_count(survey->reasons, count);
    found.rasterised =
        oracle_rasterised_boxes(survey->painter, survey->target, view, survey->oracle_flags);
    return found;
}

static void add_findings(findings *sum, findings found)
{
    for (int v = 0; v < VERDICT_COUNT; v++)
        sum->counts.of[v] += found.counts.of[v];
    sum->rasterised += found.rasterised;
    sum->rebuild_ms += found.rebuild_ms;
    sum->query_ms += found.query_ms;
}

static void print_heading(void)
{
    printf("%5s", "view");
    for (int v = 0; v < VERDICT_COUNT; v++)
        printf(" %*s", v == VERDICT_WRONG ? 15 : 8, verdict_styles[v].name);
    printf(" %11s %6s %11s %9s\n", "rasterised", "ratio", "rebuild ms", "query ms");
}

/* Ends a row whose label is printed. */
static void print_findings(findings found)
{
    for (int v = 0; v < VERDICT_COUNT; v++)
        printf(" %*" PRIu64, v == VERDICT_WRONG ? 15 : 8, found.counts.of[v]);
    printf(" %11" PRIu64, found.rasterised);
    if (found.rasterised)
        printf(" %6.3f", (double)found.counts.of[VERDICT_KEPT] / (double)found.rasterised);
    else
        printf(" %6s", "-");
    printf(" %11.3f %9.3f\n", found.rebuild_ms, found.query_ms);
}

static bool survey_views(const surveyor *survey, const demo_options *options)
{
    const scene *world = survey->painter->world;
    findings total = {0};
    bool written = false;
    print_heading();
    for (uint32_t i = 0; i < world->view_count; i++) {
        const bool pictured = i + 1 == options->view;
        const findings found =
            survey_view(survey, world->views[i], pictured ? PASS_SHADED : PASS_IDS);
        printf("%5u", i + 1);
        print_findings(found);
        add_findings(&total, found);
        if (pictured)
            written = picture_write(
                options->output, &(culled_view){survey->context, survey->pyramid, survey->painter,
                                                survey->target, world->views[i], survey->reasons});
    }
    printf("total");
    print_findings(total);

    if (written)
        printf("wrote view %u to %s\n", options->view, options->output);
    if (total.counts.of[VERDICT_WRONG])
        fputs("objects that own a pixel were dropped: please report this scene\n", stderr);
    return written && !total.counts.of[VERDICT_WRONG];
}

bool run_survey(hiz_context *context, renderer *painter, const render_target *target,
                const demo_options *options)
{
    const uint32_t count = painter->world->object_count;
    surveyor survey = {
        .context = context,
        .painter = painter,
        .target = target,
        .precision = options->precision,
        .reason_buffer = gpu_buffer(count * sizeof(uint32_t), NULL),
        .reasons = allocate(count, sizeof(uint32_t)),
        .oracle_flags = allocate(count, sizeof(uint32_t)),
    };
    const hiz_pyramid_desc *desc =
        HIZ_DESC(hiz_pyramid_desc, .kind = options->kind, .conventions = &camera_conventions,
                 .width = target->width, .height = target->height);
    require_hiz(context, hiz_pyramid_create(context, desc, &survey.pyramid));

    const bool right = survey_views(&survey, options);

    hiz_pyramid_destroy(survey.pyramid);
    glDeleteBuffers(1, &survey.reason_buffer);
    free(survey.reasons);
    free(survey.oracle_flags);
    return right;
}
