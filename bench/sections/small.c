#include "bench/kept.h"
#include "tools/oracle.h"

#include <stb_ds.h>

/* A box holds four triangles. */
enum { BOX_INDICES = 12, VIEW_STEP = 4, MAX_BOXES = 4000000 };

static uint64_t count_boxes(const scene *world)
{
    uint64_t count = 0;
    for (uint32_t i = 0; i < world->object_count; i++)
        count += workgroups_for(world->meshes[world->instances[i].mesh].index_count, BOX_INDICES);
    return count;
}

static void add_parts(scene *parts, const scene *world, scene_instance instance)
{
    const scene_mesh mesh = world->meshes[instance.mesh];
    for (uint32_t i = 1; i <= mesh.index_count; i++) {
        arrput(parts->indices, world->indices[mesh.first_index + i - 1]);
        if (i % BOX_INDICES == 0 || i == mesh.index_count) {
            instance.mesh = arrlenu(parts->meshes);
            scene_end_mesh(parts);
            scene_add_instance(parts, instance);
        }
    }
}

/* Each box's triangles become an object of their own, so that object ids check each box. */
static scene split(const scene *world)
{
    scene parts = {0};
    for (size_t i = 0; i < arrlenu(world->vertices); i++)
        arrput(parts.vertices, world->vertices[i]);
    for (uint32_t i = 0; i < world->object_count; i++)
        add_parts(&parts, world, world->instances[i]);
    for (uint32_t view = 0; view < world->view_count; view += VIEW_STEP)
        arrput(parts.views, world->views[view]);
    parts.view_count = arrlenu(parts.views);
    return parts;
}

static void measure(bench *b, workload *w)
{
    kept_sums rows[] = {{"TIGHT", .precision = HIZ_PRECISION_TIGHT},
                        {"TIGHT, block size 1", HIZ_PRECISION_TIGHT, .block_size = 1},
                        {"EXACT", .precision = HIZ_PRECISION_EXACT},
                        {"EXACT, block size 1", HIZ_PRECISION_EXACT, .block_size = 1}};
    report_note("%u boxes, %u views at %dx%d", w->count, w->world->view_count, w->size.width,
                w->size.height);
    for (uint32_t view = 0; view < w->world->view_count; view++) {
        workload_look(w, view);
        const uint32_t rasterised =
            oracle_rasterised_boxes(&w->painter, &w->target, w->view, w->flags);
        for (size_t i = 0; i < COUNT_OF(rows); i++)
            kept_add_query(b, w, NULL, rasterised, &rows[i]);
    }
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        kept_report(b, &rows[i]);
}

static void run(bench *b)
{
    for (const named_scene *s = b->scenes; s < b->scenes + b->scene_count; s++) {
        report_subject(&b->report, "%s", s->name);
        if (count_boxes(&s->world) > MAX_BOXES) {
            report_note("left out, since it would have over %d boxes", MAX_BOXES);
            continue;
        }
        scene parts = split(&s->world);
        workload *w = workload_scene(b, &parts);
        w->size = (screen){w->size.width / 2, w->size.height / 2};
        target_destroy(&w->target);
        w->target = target_create(w->size.width, w->size.height, GL_DEPTH_COMPONENT24);
        measure(b, w);
        workload_destroy(w);
        scene_free(&parts);
    }
}

const section section_small = {"small", "boxes kept, with a box round every four triangles",
                               .run = run};
