#include "bench/workload.h"

#include "tools/city.h"
#include "tools/memory.h"
#include "tools/oracle.h"

static const uint32_t unwritten = 0xdeadbeef;

workload *workload_create(bench *b, scene generated, const scene *borrowed, GLenum depth_format)
{
    workload *w = allocate(1, sizeof *w);
    w->generated = generated;
    w->world = borrowed ? borrowed : &w->generated;
    w->count = w->world->object_count;
    w->size = b->scale.screens[0];
    w->painter = renderer_create(w->world);
    w->target = target_create(w->size.width, w->size.height, depth_format);
    w->copy_count = bench_rotation(b, w->count * sizeof(aabb), MAX_COPIES);
    for (uint32_t i = 0; i < w->copy_count; i++)
        w->copies[i] = buffer_copy(w->painter.bounds, w->count * sizeof(aabb));
    w->results = gpu_buffer(w->count * sizeof(uint32_t), NULL);
    w->flags = allocate(w->count, sizeof *w->flags);
    w->must_keep = allocate(w->count, sizeof *w->must_keep);
    return w;
}

void workload_destroy(workload *w)
{
    glDeleteBuffers(MAX_COPIES, w->copies);
    glDeleteBuffers(1, &w->results);
    target_destroy(&w->target);
    glUseProgram(0);
    renderer_destroy(&w->painter);
    scene_free(&w->generated);
    free(w->flags);
    free(w->must_keep);
    free(w);
}

uint32_t workload_count_in_frustum(const workload *w)
{
    vec4s planes[6];
    glms_frustum_planes(w->matrix, planes);
    uint32_t inside = 0;
    for (uint32_t i = 0; i < w->count; i++)
        inside += aabb_meets_frustum(w->world->bounds[i], planes);
    return inside;
}

void workload_look(workload *w, uint32_t view)
{
    w->view = w->world->views[view];
    w->matrix = camera_matrix(w->view, w->size.width, w->size.height);
    renderer_render(&w->painter, &w->target, PASS_IDS, w->matrix);
    w->in_frustum = workload_count_in_frustum(w);
    w->known_visible = oracle_pixel_owners(&w->target, w->count, w->must_keep);
}

workload *workload_scene(bench *b, const scene *world)
{
    return workload_create(b, (scene){0}, world, GL_DEPTH_COMPONENT24);
}

void for_each_scene(bench *b, void (*measure)(bench *b, workload *w))
{
    for (const named_scene *s = b->scenes; s < b->scenes + b->scene_count; s++) {
        report_subject(&b->report, "%s", s->name);
        report_note("%u objects, %u views", s->world.object_count, s->world.view_count);
        workload *w = workload_scene(b, &s->world);
        measure(b, w);
        workload_destroy(w);
    }
}

workload *workload_city(bench *b, uint32_t count, uint32_t view)
{
    report_subject(&b->report, "city of %u boxes, %s", count,
                   view == CITY_STREET ? "from a street" : "from above");
    workload *w = workload_create(b, city_generate_boxes(count, SEED), NULL, GL_DEPTH_COMPONENT32F);
    workload_look(w, view);
    return w;
}

void workload_report_mix(bench *b, const workload *w)
{
    REPORT(&b->report, "mix", CELL(percent(w, w->in_frustum), "% in the frustum"),
           CELL(percent(w, w->known_visible), "% known to be visible"));
}

bool workload_rebuild(bench *b, const workload *w, hiz_pyramid *pyramid)
{
    return bench_succeeded(b, b->context, bench_rebuild(pyramid, w->target.depth, &w->matrix));
}

hiz_pyramid *workload_pyramid(bench *b, const workload *w, uint32_t kind)
{
    hiz_pyramid *pyramid = bench_pyramid(b, b->context, w->size, (hiz_pyramid_desc){.kind = kind});
    workload_rebuild(b, w, pyramid);
    return pyramid;
}

void workload_read_results(workload *w)
{
    buffer_read(w->results, w->count * sizeof *w->flags, w->flags);
}

outcome workload_count(const workload *w)
{
    outcome counted = {0};
    for (uint32_t i = 0; i < w->count; i++) {
        counted.kept += w->flags[i] != 0;
        counted.wrongly_hidden += w->must_keep[i] && !w->flags[i];
    }
    return counted;
}

bool workload_check_flags(bench *b, const workload *w, const char *method, outcome counted)
{
    for (uint32_t i = 0; i < w->count; i++) {
        if (w->flags[i] > 1)
            return report_check(&b->report, false, "%s: the flag of box %u is %08x%s", method, i,
                                w->flags[i], w->flags[i] == unwritten ? ", as it was before" : "");
        if (w->must_keep[i] && !w->flags[i])
            return report_check(&b->report, false, "%s hides %u visible boxes, first box %u",
                                method, counted.wrongly_hidden, i);
    }
    /* A view of the user's scene may have nothing to hide, but the generated sets always do. */
    const bool hides = w->world != &w->generated || counted.kept < w->in_frustum;
    return report_check(&b->report, hides, "%s hides nothing in the frustum", method);
}

outcome workload_check(bench *b, workload *w, const char *method, timed_call work)
{
    buffer_fill(w->results, unwritten);
    const bool ran = bench_succeeded(b, b->context, work.run(work.data, 0));
    workload_read_results(w);
    outcome counted = workload_count(w);
    counted.time.wrong = !ran || !workload_check_flags(b, w, method, counted);
    return counted;
}

outcome workload_measure(bench *b, workload *w, const char *method, timed_call work)
{
    outcome counted = workload_check(b, w, method, work);
    counted.time = measure_gpu(b, work, !counted.time.wrong);
    return counted;
}
