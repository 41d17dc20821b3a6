#include "bench/shapes.h"

#include "bench/instances.h"
#include "tools/memory.h"

/* The result is rounded up, so that the box lies within it of `centre`. */
static vec3s half_size(aabb box, vec3s centre)
{
    vec3s half = glms_vec3_maxv(glms_vec3_sub(box.max, centre), glms_vec3_sub(centre, box.min));
    for (int axis = 0; axis < 3; axis++)
        half.raw[axis] *= 1 + FLT_EPSILON;
    return half;
}

vec4s sphere_round(aabb box)
{
    const vec3s centre = glms_vec3_center(box.min, box.max);
    return glms_vec4(centre, glms_vec3_norm(half_size(box, centre)) * (1 + 2 * FLT_EPSILON));
}

static void *spheres_of(const workload *w)
{
    vec4s *spheres = allocate(w->count, sizeof *spheres);
    for (uint32_t i = 0; i < w->count; i++)
        spheres[i] = sphere_round(w->world->bounds[i]);
    return spheres;
}

static void *centres_and_extents_of(const workload *w)
{
    vec3s(*pairs)[2] = allocate(w->count, sizeof *pairs);
    for (uint32_t i = 0; i < w->count; i++) {
        const aabb box = w->world->bounds[i];
        pairs[i][0] = glms_vec3_center(box.min, box.max);
        pairs[i][1] = half_size(box, pairs[i][0]);
    }
    return pairs;
}

static shapes upload(bench *b, shape_form form, void *elements, size_t bytes)
{
    shapes objects = {form, .copy_count = bench_rotation(b, bytes, MAX_COPIES)};
    buffer_upload_copies(elements, bytes, objects.copy_count, objects.copies);
    free(elements);
    return objects;
}

shapes shapes_create(bench *b, const workload *w, shape_form form)
{
    switch (form) {
    case AS_CENTER_EXTENT:
        return upload(b, form, centres_and_extents_of(w), w->count * sizeof(vec3s[2]));
    case AS_SPHERES:
        return upload(b, form, spheres_of(w), w->count * sizeof(vec4s));
    default:
        return upload(b, form, instances_of(w), w->count * sizeof(instance));
    }
}

void shapes_destroy(shapes *objects)
{
    glDeleteBuffers(MAX_COPIES, objects->copies);
}
