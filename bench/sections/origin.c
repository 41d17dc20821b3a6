#include "bench/kept.h"
#include "tools/memory.h"

#include <stb_ds.h>

static const struct {
    const char *name;
    double offset[3];
} places[] = {{"at the origin", {0, 0, 0}}, {"100 km out", {1e5, 0, 1e5}}};

/* Returns the scene moved so that the eye is at zero, which is how a host with double-precision
 * positions draws it, wherever it lies. The result borrows the meshes, and has only that view. */
static scene relative_to_eye(const scene *world, camera view)
{
    scene moved = {.meshes = world->meshes, .vertices = world->vertices, .indices = world->indices};
    for (uint32_t i = 0; i < world->object_count; i++) {
        scene_instance instance = world->instances[i];
        for (int axis = 0; axis < 3; axis++)
            instance.to_world[axis].w -= view.eye.raw[axis];
        scene_add_instance(&moved, instance);
    }
    view.target = glms_vec3_sub(view.target, view.eye);
    view.eye = glms_vec3_zero();
    arrput(moved.views, view);
    moved.view_count = 1;
    return moved;
}

/* Gives queries the scene's boxes, moved by `offset` and rounded to the nearest floats. */
static void place_boxes(const workload *w, const scene *world, const double offset[3])
{
    aabb *boxes = allocate(w->count, sizeof *boxes);
    for (uint32_t i = 0; i < w->count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            boxes[i].min.raw[axis] = (float)(world->bounds[i].min.raw[axis] + offset[axis]);
            boxes[i].max.raw[axis] = (float)(world->bounds[i].max.raw[axis] + offset[axis]);
        }
    }
    for (uint32_t i = 0; i < w->copy_count; i++) {
        glBindBuffer(GL_COPY_WRITE_BUFFER, w->copies[i]);
        glBufferSubData(GL_COPY_WRITE_BUFFER, 0, w->count * sizeof *boxes, boxes);
    }
    free(boxes);
}

static void add_view(bench *b, const scene *world, camera view, kept_sums *sums)
{
    scene drawn = relative_to_eye(world, view);
    workload *w = workload_scene(b, &drawn);
    workload_look(w, 0);
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const double *offset = places[i].offset;
        const double eye[] = {view.eye.x + offset[0], view.eye.y + offset[1],
                              view.eye.z + offset[2]};
        place_boxes(w, world, offset);
        kept_add_view(b, w, eye, &sums[i]);
    }
    workload_destroy(w);
    arrfree(drawn.instances);
    arrfree(drawn.bounds);
    arrfree(drawn.views);
}

static void run(bench *b)
{
    report_note("boxes are summed over the views; the oracle draws them before they are rounded");
    for (const named_scene *s = b->scenes; s < b->scenes + b->scene_count; s++) {
        report_subject(&b->report, "%s", s->name);
        kept_sums sums[COUNT_OF(places)];
        for (size_t i = 0; i < COUNT_OF(places); i++)
            sums[i] = (kept_sums){.name = places[i].name};
        for (uint32_t view = 0; view < s->world.view_count; view++)
            add_view(b, &s->world, s->world.views[view], sums);
        for (size_t i = 0; i < COUNT_OF(places); i++)
            kept_report(b, &sums[i]);
    }
}

const section section_origin = {"origin", "boxes that TIGHT keeps when drawn relative to the eye",
                                .run = run};
