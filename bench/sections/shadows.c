#include "bench/measure.h"
#include "examples/shadows/maps.h"

typedef struct {
    stage stage;
    maps maps;
} shadow_scene;

static hiz_status rebuild(const void *data, uint32_t turn)
{
    (void)turn;
    const shadow_scene *lit = data;
    return stage_rebuild(&lit->stage, MAP_PADDING);
}

static hiz_status cull(const void *data, uint32_t turn)
{
    (void)turn;
    const shadow_scene *lit = data;
    return stage_cull(&lit->stage, &lit->maps.casters, 0);
}

static void measure(bench *b, shadow_scene *lit, light_kind kind)
{
    stage *s = &lit->stage;
    const scene *world = s->painter.world;
    tally casters = {0};
    s->world_to_clip = camera_matrix(world->views[0], s->target.width, s->target.height);
    s->lamp = light_place(kind, scene_extent(world), world->views[0]);
    maps_compare(&lit->maps, s, &casters);
    const bool correct = report_check(&b->report, !casters.differing, "%s: %u pixels differ",
                                      light_names[kind], (uint32_t)casters.differing);
    const figure rebuilt = measure_gpu(b, (job){rebuild, lit}, correct);
    const figure culled = measure_gpu(b, (job){cull, lit}, correct);
    REPORT(&b->report, light_names[kind], CELL(rebuilt, "us to rebuild"),
           CELL(culled, "us to query"), CELL(exactly(tally_saved(casters)), "% of casters saved"));
}

static void run(bench *b)
{
    const screen size = b->scale.screens[0];
    for (const named_scene *s = b->scenes; s < b->scenes + b->scene_count; s++) {
        report_subject(&b->report, "%s", s->name);
        report_note("%u casters, from the first view; litmaps of %dx%d", s->world.object_count,
                    LITMAP_SIZE, LITMAP_SIZE);
        shadow_scene lit = {.stage = stage_create(b->context, &s->world, size.width, size.height)};
        lit.maps = maps_create(&lit.stage);
        for (light_kind kind = 0; kind < LIGHT_KINDS; kind++)
            measure(b, &lit, kind);
        maps_destroy(&lit.maps);
        stage_destroy(&lit.stage);
    }
}

const section section_shadows = {"shadows", "a litmap, and draw commands for its casters",
                                 .run = run};
