#include "bench/late_frame.h"
#include "bench/occlusion_query_frame.h"
#include "tools/two_phase_cpu.h"

#include <stb_ds.h>
#include <sys/param.h>

extern const char bench_compare_depth_comp[];

enum { UNCOUNTED_FRAMES = 4, MOST_FRAMES_PER_VIEW = 13, OBJECTS_FOR_ALL_FRAMES = 8000 };
enum { COMPARED_TILE = 16 };

/* These are 4 m/s and 90 degrees a second to the right, at 60 frames a second. */
static const float step_per_frame = 4.0F / 60, turn_per_frame = -GLM_PI_2f / 60;

typedef enum { FRUSTUM, OCCLUSION_QUERIES, SAME_FRAME, PLAIN_READBACK, LATE, METHODS } method;

static const struct {
    const char *name;
    bool is_exact;
} methods[METHODS] = {
    [FRUSTUM] = {"frustum culling"},
    [OCCLUSION_QUERIES] = {"occlusion queries"},
    [SAME_FRAME] = {"libhiz, in the same frame", true},
    [PLAIN_READBACK] = {"libhiz, plain read-back"},
    [LATE] = {"libhiz, HIZ_QUERY_LATE"},
};

typedef struct {
    double milliseconds, draws, wrong_frames, wrong_pixels;
} totals;

typedef struct {
    bench *b;
    workload *w;
    render_target reference; /* frustum culling draws here */
    draw_calls frustum;
    occlusion_query_frame occlusion_queries;
    two_phase_cpu same_frame;
    late_frame plain_readback, late;
    totals sums[METHODS];
} comparison;

/* The camera keeps its course while it turns, so it moves more and more sideways. */
static camera camera_after(camera view, uint32_t frames)
{
    const vec3s ahead = glms_vec3_sub(view.target, view.eye);
    const vec3s course = glms_vec3_normalize(ahead);
    view.eye = glms_vec3_muladds(course, step_per_frame * frames, view.eye);
    view.target =
        glms_vec3_add(view.eye, glms_vec3_rotate(ahead, turn_per_frame * frames, GLMS_YUP));
    return view;
}

static const draw_calls *render(comparison *c, method way)
{
    const workload *w = c->w;
    switch (way) {
    case FRUSTUM:
        draw_calls_begin(&c->frustum, &c->reference, PASS_SHADED, w->matrix);
        for (uint32_t i = 0; i < c->frustum.count; i++)
            draw_calls_draw(&c->frustum, c->frustum.in_frustum[i]);
        return &c->frustum;
    case OCCLUSION_QUERIES:
        occlusion_query_frame_render(&c->occlusion_queries);
        return &c->occlusion_queries.calls;
    case SAME_FRAME:
        two_phase_cpu_render(&c->same_frame, &w->target, PASS_SHADED, w->matrix);
        return &c->same_frame.calls;
    case PLAIN_READBACK:
        late_frame_render(&c->plain_readback, w);
        return &c->plain_readback.calls;
    default:
        late_frame_render(&c->late, w);
        return &c->late.calls;
    }
}

/* Reading both pictures back would take longer than drawing them, and let the GPU's clock fall. */
static uint32_t count_wrong_pixels(const comparison *c)
{
    const workload *w = c->w;
    buffer_fill(c->b->scratch, 0);
    glUseProgram(bench_program(c->b, bench_compare_depth_comp));
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, w->target.depth);
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, c->reference.depth);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, c->b->scratch);
    glDispatchCompute(workgroups_for(w->size.width, COMPARED_TILE),
                      workgroups_for(w->size.height, COMPARED_TILE), 1);
    uint32_t count = 0;
    buffer_read(c->b->scratch, sizeof count, &count);
    return count;
}

static void measure_frame(comparison *c, method way)
{
    totals *sum = &c->sums[way];
    const double start = clock_when_idle();
    const draw_calls *calls = render(c, way);
    sum->milliseconds += clock_when_idle() - start;
    sum->draws += arrlenu(calls->drawn);
    const uint32_t wrong_pixels = way == FRUSTUM ? 0 : count_wrong_pixels(c);
    sum->wrong_frames += wrong_pixels > 0;
    sum->wrong_pixels += wrong_pixels;
}

static void walk_from(comparison *c, camera view, uint32_t counted_frames)
{
    workload *w = c->w;
    late_frame_cut(&c->plain_readback);
    late_frame_cut(&c->late);
    for (uint32_t frame = 0; frame < UNCOUNTED_FRAMES + counted_frames; frame++) {
        w->view = camera_after(view, frame);
        w->matrix = camera_matrix(w->view, w->size.width, w->size.height);
        for (method way = FRUSTUM; way < METHODS; way++) {
            if (frame >= UNCOUNTED_FRAMES)
                measure_frame(c, way);
            else if (way != FRUSTUM) /* It remembers nothing, so it need not settle. */
                render(c, way);
        }
    }
}

static void report_method(const comparison *c, method way, uint32_t frames)
{
    report *r = &c->b->report;
    const totals sum = c->sums[way];
    const char *name = methods[way].name;
    const bool correct = report_check(r, !methods[way].is_exact || sum.wrong_frames == 0,
                                      "%s: %.0f frames have other depth", name, sum.wrong_frames);
    const figure time = {sum.milliseconds / frames, .wrong = !correct};
    const cell cells[] = {
        CELL(time, "ms"), CELL(exactly(sum.draws / frames), "draws"),
        CELL(ratio(exactly(c->sums[FRUSTUM].milliseconds / frames), time), "x the speed"),
        CELL(exactly(sum.wrong_frames), "wrong frames"),
        CELL(exactly(sum.wrong_pixels), "wrong pixels")};
    /* Frustum culling is the reference, so it has no count of what is wrong. */
    report_row(r, name, cells, way == FRUSTUM ? 2 : COUNT_OF(cells));
}

static void measure(bench *b, workload *w)
{
    const scene *world = w->world;
    const uint32_t most_frames = MAX(
        b->scale.walk_frames * OBJECTS_FOR_ALL_FRAMES / MAX(w->count, OBJECTS_FOR_ALL_FRAMES), 1);
    const uint32_t views = MIN((uint32_t)ceil(sqrt(most_frames)), world->view_count);
    const uint32_t frames_per_view = MIN(most_frames / views, MOST_FRAMES_PER_VIEW);
    report_note("means of %u frames at %dx%d: %u from each of %u views (larger scenes get fewer)",
                views * frames_per_view, w->size.width, w->size.height, frames_per_view, views);

    comparison c = {.b = b,
                    .w = w,
                    .reference = target_create(w->size.width, w->size.height, GL_DEPTH_COMPONENT24),
                    .frustum = {.painter = &w->painter},
                    .occlusion_queries = occlusion_query_frame_create(w),
                    .same_frame = two_phase_cpu_create(b->context, &w->painter, HIZ_KIND_HIZ,
                                                       HIZ_PRECISION_TIGHT),
                    .plain_readback = late_frame_create(b, w, 0),
                    .late = late_frame_create(b, w, FRAMES_LATE * step_per_frame)};
    target_clear(&c.reference); /* Drivers allocate on first use, which must not be timed. */
    if (!b->software)
        raise_gpu_clock(b);
    for (uint32_t i = 0; i < views; i++)
        walk_from(&c, world->views[i * world->view_count / views], frames_per_view);
    for (method way = FRUSTUM; way < METHODS; way++)
        report_method(&c, way, views * frames_per_view);

    late_frame_destroy(&c.late);
    late_frame_destroy(&c.plain_readback);
    two_phase_cpu_destroy(&c.same_frame);
    occlusion_query_frame_destroy(&c.occlusion_queries);
    draw_calls_destroy(&c.frustum);
    target_destroy(&c.reference);
}

static void run(bench *b)
{
    report_note("each frame is timed from an idle GPU; late results are %d frames old",
                FRAMES_LATE);
    for_each_scene(b, measure);
}

const section section_cpu_drawn = {"cpu_drawn", "whole frames with a draw call for each object",
                                   .run = run};
