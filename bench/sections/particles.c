#include "bench/measure.h"
#include "examples/particles/snow.h"
#include "tools/renderer.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    renderer painter;
    render_target target;
    hiz_pyramid *nbuffer;
    snow flakes;
    GLuint indices, counts, command; /* for the batched query */
} snowfall;

static hiz_status rebuild(const void *data, uint32_t turn)
{
    (void)turn;
    const snowfall *s = data;
    return bench_rebuild(s->nbuffer, s->target.depth, &s->flakes.world_to_clip);
}

static hiz_status draw_everything(const void *data, uint32_t turn)
{
    (void)turn;
    const snowfall *s = data;
    snow_draw(&s->flakes, &s->target, SNOW_PLAIN);
    return HIZ_OK;
}

static hiz_status cull_in_vertex_shader(const void *data, uint32_t turn)
{
    const snowfall *s = data;
    const hiz_status status = rebuild(s, turn);
    snow_draw(&s->flakes, &s->target, SNOW_CULLED);
    return status;
}

/* The list keeps the input order, because blending depends on it. */
static hiz_status compact(const snowfall *s)
{
    const hiz_objects *sprites =
        HIZ_DESC(hiz_objects, .count = s->flakes.count, .shape = HIZ_SHAPE_SPRITE,
                 .bounds = HIZ_DESC(hiz_array, .buffer = s->flakes.sprites));
    const hiz_index_list *list = HIZ_DESC(hiz_index_list, .flags = HIZ_LIST_ORDERED,
                                          .indices = HIZ_DESC(hiz_array, .buffer = s->indices),
                                          .count = HIZ_DESC(hiz_array, .buffer = s->counts));
    return hiz_query_aabbs(s->nbuffer, HIZ_DESC(hiz_query_desc, .precision = HIZ_PRECISION_FAST,
                                                .objects = sprites,
                                                .outputs = HIZ_DESC(hiz_outputs, .indices = list)));
}

static hiz_status cull_in_batch(const void *data, uint32_t turn)
{
    const snowfall *s = data;
    hiz_status status = rebuild(s, turn);
    if (status == HIZ_OK)
        status = compact(s);
    glBindBuffer(GL_COPY_READ_BUFFER, s->counts);
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, s->command);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_DRAW_INDIRECT_BUFFER, 0, 0, sizeof(uint32_t));
    snow_begin(&s->flakes, &s->target, SNOW_PLAIN);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, s->indices);
    glDrawElementsIndirect(GL_POINTS, GL_UNSIGNED_INT, NULL);
    snow_end();
    return status;
}

static uint32_t *picture_of(bench *b, snowfall *s, timed_call work)
{
    renderer_render(&s->painter, &s->target, PASS_SHADED, s->flakes.world_to_clip);
    bench_succeeded(b, b->context, work.run(work.data, 0));
    return target_read_color(&s->target);
}

static void report_culling(bench *b, snowfall *s, const char *method, timed_call work,
                           const uint32_t *expected, figure plain)
{
    uint32_t *picture = picture_of(b, s, work);
    const size_t bytes = sizeof *picture * s->target.width * s->target.height;
    const bool same = report_check(&b->report, !memcmp(picture, expected, bytes),
                                   "%s: the picture differs from drawing everything", method);
    free(picture);
    const figure time = measure_gpu(b, work, same);
    REPORT(&b->report, method, CELL(time, "us"), CELL(ratio(plain, time), "x the speed"));
}

static void report_sprite_counts(bench *b, const snowfall *s)
{
    const snow_counts counts = snow_count_sprites(&s->flakes, &s->target);
    const bool correct = report_check(&b->report, !counts.wrongly_culled && counts.culled,
                                      "%u visible and %u hidden sprites were culled",
                                      counts.wrongly_culled, counts.culled);
    const figure share = {100.0 * counts.culled / counts.hidden, .wrong = !correct};
    REPORT(&b->report, "rasterised", CELL(exactly(counts.visible), "visible"),
           CELL(exactly(counts.hidden), "hidden"), CELL(share, "% of those culled"));
}

static void compare(bench *b, snowfall *s, int least_size)
{
    report_subject(&b->report, "%u sprites of at least %dx%d, from a street", s->flakes.count,
                   least_size, least_size);
    const mat4s street = camera_matrix(b->city.world.views[0], s->target.width, s->target.height);
    snow_fall(&s->flakes, 0, street, (float)least_size);

    const timed_call everything = {draw_everything, s};
    uint32_t *expected = picture_of(b, s, everything);
    const figure plain = measure_gpu(b, everything, true);
    REPORT(&b->report, "drawing everything", CELL(plain, "us"));
    report_culling(b, s, "vertex shader", (timed_call){cull_in_vertex_shader, s}, expected, plain);
    report_culling(b, s, "batched query", (timed_call){cull_in_batch, s}, expected, plain);
    free(expected);
    REPORT(&b->report, "their rebuild alone",
           CELL(measure_gpu(b, (timed_call){rebuild, s}, true), "us"),
           CELL(exactly(1e-6 * (double)bench_pyramid_info(s->nbuffer).memory_bytes), "MB"));
    report_sprite_counts(b, s);
}

static void run(bench *b)
{
    const screen size = b->scale.screens[0];
    const hiz_pyramid_desc nbuffer = {.kind = HIZ_KIND_NBUFFER, .max_square = SNOW_MAX_SIZE};
    snowfall s = {.painter = renderer_create(&b->city.world),
                  .target = target_create(size.width, size.height, GL_DEPTH_COMPONENT24),
                  .nbuffer = bench_pyramid(b, b->context, size, nbuffer),
                  .flakes = snow_create(b->scale.boxes, &b->city.world),
                  .indices = gpu_buffer(b->scale.boxes * sizeof(uint32_t), NULL),
                  .counts = gpu_buffer(sizeof(uint32_t[2]), NULL),
                  .command =
                      gpu_buffer(sizeof(draw_command), &(draw_command){.instance_count = 1})};
    if (bench_succeeded(b, b->context,
                        hiz_pyramid_bind(s.nbuffer, SNOW_TEXTURE_UNIT, SNOW_UNIFORM_BINDING))) {
        compare(b, &s, 1);
        compare(b, &s, SNOW_MAX_SIZE);
    }
    glDeleteBuffers(3, (GLuint[]){s.indices, s.counts, s.command});
    snow_destroy(&s.flakes);
    hiz_pyramid_destroy(s.nbuffer);
    target_destroy(&s.target);
    renderer_destroy(&s.painter);
}

const section section_particles = {"particles", "point sprites with and without culling",
                                   .run = run};
