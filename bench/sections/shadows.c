#include "bench/measure.h"
#include "examples/shadows/maps.h"

typedef struct {
    lit_scene lit;
    maps maps;
} shadow_scene;

static hiz_status rebuild(const void *data, uint32_t turn)
{
    (void)turn;
    const shadow_scene *shadows = data;
    return lit_scene_rebuild(&shadows->lit, MAP_PADDING);
}

static hiz_status cull(const void *data, uint32_t turn)
{
    (void)turn;
    const shadow_scene *shadows = data;
    return lit_scene_cull(&shadows->lit, &shadows->maps.casters, 0);
}

static void measure(bench *b, shadow_scene *shadows, light_kind kind)
{
    lit_scene *s = &shadows->lit;
    const scene *world = s->painter.world;
    counters casters = {0};
    s->world_to_clip = camera_matrix(world->views[0], s->target.width, s->target.height);
    s->lamp = light_place(kind, scene_extent(world), world->views[0]);
    maps_compare(&shadows->maps, s, &casters);
    const bool correct = report_check(&b->report, !casters.differing, "%s: %u pixels differ",
                                      light_names[kind], (uint32_t)casters.differing);
    const figure rebuilt = measure_gpu(b, (timed_call){rebuild, shadows}, correct);
    const figure culled = measure_gpu(b, (timed_call){cull, shadows}, correct);
    REPORT(&b->report, light_names[kind], CELL(rebuilt, "us to rebuild"),
           CELL(culled, "us to query"),
           CELL(exactly(percent_saved(casters)), "% of casters saved"));
}

static void run(bench *b)
{
    const screen size = b->scale.screens[0];
    for (const named_scene *s = b->scenes; s < b->scenes + b->scene_count; s++) {
        report_subject(&b->report, "%s", s->name);
        report_note("%u casters, from the first view; litmaps of %dx%d", s->world.object_count,
                    LITMAP_SIZE, LITMAP_SIZE);
        shadow_scene shadows = {
            .lit = lit_scene_create(b->context, &s->world, size.width, size.height)};
        shadows.maps = maps_create(&shadows.lit);
        for (light_kind kind = 0; kind < LIGHT_KINDS; kind++)
            measure(b, &shadows, kind);
        maps_destroy(&shadows.maps);
        lit_scene_destroy(&shadows.lit);
    }
}

const section section_shadows = {"shadows", "a litmap, and draw commands for its casters",
                                 .run = run};
