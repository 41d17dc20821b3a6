#include "bench/random_boxes.h"

#include "bench/raster.h"
#include "tools/memory.h"
#include "tools/random.h"

#include <stb_ds.h>
#include <sys/param.h>

/* Rasterising every box would take seconds, so only one in this many is rasterised. */
enum { RASTERISED_SHARE = 32 };

static scene random_cubes(uint32_t count, uint64_t *random)
{
    scene world = {.object_count = count};
    arrsetlen(world.bounds, count);
    for (uint32_t i = 0; i < count; i++) {
        const float distance = random_between(random, 5, 205);
        const float x = random_between(random, -1.1F, 1.1F),
                    y = random_between(random, -0.6F, 0.6F);
        const float u = random_between(random, 0, 1), v = random_between(random, 0, 1);
        const vec3s centre = {{x * distance, y * distance, -distance}};
        const float half = 0.1F + 3 * u * v;
        world.bounds[i] = (aabb){glms_vec3_subs(centre, half), glms_vec3_adds(centre, half)};
    }
    return world;
}

static vec3s to_window(const workload *w, vec3s point)
{
    const vec4s viewport = {{0, 0, (float)w->size.width, (float)w->size.height}};
    return glms_project(point, w->matrix, viewport);
}

static float *upload_noise(const workload *w, uint64_t *random)
{
    const size_t pixels = (size_t)w->size.width * w->size.height;
    float *noise = allocate(pixels, sizeof *noise);
    for (size_t i = 0; i < pixels; i++)
        noise[i] = to_window(w, (vec3s){{0, 0, -random_between(random, 10, 20)}}).z;
    glBindTexture(GL_TEXTURE_2D, w->target.depth);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, w->size.width, w->size.height, GL_DEPTH_COMPONENT,
                    GL_FLOAT, noise);
    glBindTexture(GL_TEXTURE_2D, 0);
    return noise;
}

/* A cube whose centre passes the depth test is visible: any cube that near is wide enough to cover
 * the pixel under its centre. */
static bool centre_passes(const workload *w, const float *noise, aabb box)
{
    const vec3s at = to_window(w, glms_vec3_center(box.min, box.max));
    return at.x >= 0 && at.y >= 0 && at.x < (float)w->size.width && at.y < (float)w->size.height &&
           at.z < noise[(size_t)at.y * w->size.width + (size_t)at.x];
}

workload *workload_random(bench *b, uint32_t count)
{
    report_subject(&b->report, "%u random boxes", count);
    uint64_t random = SEED;
    workload *w = workload_create(b, random_cubes(count, &random), NULL, GL_DEPTH_COMPONENT32F);
    const float aspect = (float)w->size.width / (float)w->size.height;
    w->matrix = glms_perspective(2 * atanf(1 / aspect), aspect, CAMERA_NEAR, CAMERA_FAR);
    float *noise = upload_noise(w, &random);

    raster_without_bias(w, MIN(count, b->scale.boxes / RASTERISED_SHARE));
    w->in_frustum = workload_count_in_frustum(w);
    workload_read_results(w);
    for (uint32_t i = 0; i < count; i++) {
        w->must_keep[i] = w->flags[i] || centre_passes(w, noise, w->world->bounds[i]);
        w->known_visible += w->must_keep[i];
    }
    free(noise);
    return w;
}
