#include "bench/instanced_frame.h"
#include "bench/repeated_scene.h"
#include "tools/progress.h"

#include <inttypes.h>
#include <stb_ds.h>

/* The one with a threshold comes last, since it leaves another depth behind. */
static const struct {
    const char *name;
    culling_options options;
} methods[] = {
    {"instances", {.mode = DRAW_INSTANCES}},
    {"clusters", {.mode = DRAW_CLUSTERS}},
    {"clusters, EXACT", {.mode = DRAW_CLUSTERS, .precision = HIZ_PRECISION_EXACT}},
    {"clusters, 1 pixel of error", {.mode = DRAW_CLUSTERS, .threshold = 1}},
};
enum { METHODS = COUNT_OF(methods), REPEATED_METHODS = 2 };
enum { REPEATED_COLUMNS = 5, REPEATED_ROWS = 2, TIMED_FRAMES = 3 };

enum { LEVEL_VIEWS, DOWNWARD_VIEWS, VIEW_GROUPS };
static const char *const group_names[VIEW_GROUPS] = {"level views", "downward views"};
#define DOWNWARD_DEGREES 5.0F

typedef struct {
    uint32_t views;
    frame_cost frustum;
    figure of[METHODS][FRAME_FIGURES];
} view_sums;

static int group_of(camera view)
{
    const vec3s ahead = glms_vec3_normalize(glms_vec3_sub(view.target, view.eye));
    return ahead.y < -sinf(glm_rad(DOWNWARD_DEGREES)) ? DOWNWARD_VIEWS : LEVEL_VIEWS;
}

static void add_view(bench *b, const still_view *still, instanced_frame *frames, int method_count,
                     view_sums *sums)
{
    sums->views++;
    sums->frustum.triangles += still->frustum.triangles;
    sums->frustum.milliseconds += still->frustum.milliseconds;
    for (int method = 0; method < method_count; method++) {
        figure found[FRAME_FIGURES];
        instanced_frame_measure(b, &frames[method], still, found);
        for (int i = 0; i < FRAME_FIGURES; i++) {
            figure *sum = &sums->of[method][i];
            *sum = (figure){sum->value + found[i].value, sum->wrong || found[i].wrong,
                            sum->cpu_bound || found[i].cpu_bound};
        }
    }
}

static void report_means(report *r, const view_sums *sums, const double *megabytes,
                         int method_count)
{
    const figure views = exactly(sums->views);
    const figure baseline = ratio(exactly(sums->frustum.milliseconds), views);
    report_note("the mean of %u views", sums->views);
    REPORT(r, "instances in the frustum",
           CELL(ratio(exactly(1e-6 * sums->frustum.triangles), views), "M triangles"),
           CELL(baseline, "ms"));
    for (int method = 0; method < method_count; method++) {
        figure mean[FRAME_FIGURES];
        for (int i = 0; i < FRAME_FIGURES; i++)
            mean[i] = ratio(sums->of[method][i], views);
        REPORT(r, methods[method].name,
               CELL(ratio(mean[FRAME_TRIANGLES], exactly(1e6)), "M triangles"),
               CELL(mean[FRAME_MILLISECONDS], "ms"),
               CELL(ratio(baseline, mean[FRAME_MILLISECONDS]), "x the speed"),
               CELL(mean[FRAME_GPU], "us"), CELL(mean[FRAME_REPLAY], "us replay"),
               CELL(mean[FRAME_REBUILD], "us rebuild"), CELL(mean[FRAME_QUERY], "us query"),
               CELL(mean[FRAME_DISPATCHES], "dispatches"), CELL(exactly(megabytes[method]), "MB"));
    }
}

static void measure_scene(bench *b, const render_target *target, const char *name,
                          const scene *world, bool repeated)
{
    const int method_count = repeated ? REPEATED_METHODS : METHODS;
    const sampling least = {.frames = repeated || b->scale.batches == 1 ? 1 : TIMED_FRAMES};
    instance_renderer full = instance_renderer_create(world, (mesh_options){.clusters = true});
    instance_renderer simplified = {0};
    if (!repeated)
        simplified = instance_renderer_create(
            world, (mesh_options){.coarser_levels = true, .clusters = true});
    instanced_frame frames[METHODS];
    for (int i = 0; i < method_count; i++)
        frames[i] = instanced_frame_create(methods[i].options.threshold > 0 ? &simplified : &full,
                                           methods[i].options);

    view_sums sums[VIEW_GROUPS] = {0};
    progress_begin("measuring views", world->view_count);
    for (uint32_t i = 0; i < world->view_count; i++) {
        still_view still = still_view_create(&full, target, world->views[i], least);
        add_view(b, &still, frames, method_count, &sums[group_of(still.view)]);
        still_view_destroy(&still);
        progress_advance();
    }
    progress_end();

    double megabytes[METHODS];
    for (int i = 0; i < method_count; i++)
        megabytes[i] = instanced_frame_destroy(&frames[i]);
    for (int group = 0; group < VIEW_GROUPS; group++) {
        if (!sums[group].views)
            continue;
        report_subject(&b->report, "%s%s, %s", name, repeated ? " ten times" : "",
                       group_names[group]);
        report_means(&b->report, &sums[group], megabytes, method_count);
    }
    report_note("%u instances of %zu meshes; %zu clusters, %" PRIu64 " placed; near plane at %g",
                world->object_count, arrlenu(full.tables.meshes), arrlenu(full.tables.clusters),
                full.placed_clusters, world->views[0].near);
    instance_renderer_destroy(&simplified);
    instance_renderer_destroy(&full);
}

static void run(bench *b)
{
    report_note("ms are whole frames by the clock; us, dispatches and MB are libhiz's alone");
    const screen size = b->scale.screens[0];
    render_target target = target_create(size.width, size.height, GL_DEPTH_COMPONENT24);
    for (const named_scene *s = b->scenes; s < b->scenes + b->scene_count; s++) {
        measure_scene(b, &target, s->name, &s->world, false);
        scene repeated = repeated_scene(&s->world, REPEATED_COLUMNS, REPEATED_ROWS);
        measure_scene(b, &target, s->name, &repeated, true);
        repeated_scene_free(&repeated);
    }
    target_destroy(&target);
}

const section section_instances = {
    "instances", "whole frames by instances, clusters and levels of detail", .run = run};
