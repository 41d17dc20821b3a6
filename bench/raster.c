#include "bench/raster.h"

#include "tools/memory.h"
#include "tools/oracle.h"

extern const char bench_box_passes_frag[];

/* The bias is in steps of 24-bit depth. It is about the oracle's tolerance, so that few boxes are
 * hidden by the geometry that they bound. */
static const float depth_bias = -3.5F;

static void begin_boxes(const workload *w, const renderer *painter, float bias)
{
    renderer_begin(painter, &w->target, PASS_DEPTH, w->matrix);
    glDepthFunc(GL_LEQUAL);
    glDepthMask(GL_FALSE);
    glEnable(GL_CULL_FACE);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(0, bias);
}

static void end_boxes(void)
{
    glDepthMask(GL_TRUE);
    glDisable(GL_CULL_FACE);
    glDisable(GL_POLYGON_OFFSET_FILL);
}

static void draw_flags(const workload *w, GLuint program, uint32_t count, float bias)
{
    buffer_fill(w->results, 0);
    begin_boxes(w, &w->painter, bias);
    renderer_use(&w->painter, program, w->matrix);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, w->results);
    renderer_draw_boxes(&w->painter, w->count - count, count);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    end_boxes();
}

void raster_without_bias(const workload *w, uint32_t count)
{
    const GLuint program = gpu_program(tools_scene_vert, bench_box_passes_frag);
    draw_flags(w, program, count, 0);
    glUseProgram(0);
    glDeleteProgram(program);
}

rasteriser raster_create(workload *w)
{
    const rasteriser r = {w, gpu_program(tools_scene_vert, bench_box_passes_frag),
                          allocate(w->count, sizeof(GLuint))};
    glGenQueries((GLsizei)w->count, r.queries);
    return r;
}

void raster_destroy(rasteriser *r)
{
    glUseProgram(0);
    glDeleteProgram(r->program);
    glDeleteQueries((GLsizei)r->boxes->count, r->queries);
    free(r->queries);
}

/* Compares the flags with the oracle's, and then times the call. Boxes at the eye count as visible,
 * because the near plane cuts their front faces away. */
static outcome finish(bench *b, workload *w, const char *method, timed_call work,
                      const uint32_t *oracle)
{
    uint32_t differing = 0;
    for (uint32_t i = 0; i < w->count; i++) {
        w->flags[i] |= oracle_is_at_eye(w->world->bounds[i], w->view);
        differing += w->flags[i] != oracle[i];
    }
    outcome counted = workload_count(w);
    const bool correct = report_check(&b->report, differing <= 4 + counted.kept / 10,
                                      "%s: %u boxes differ from the oracle, with %u kept", method,
                                      differing, counted.kept);
    counted.time = measure_gpu(b, work, correct);
    return counted;
}

static hiz_status run_rasterised_boxes(const void *data, uint32_t turn)
{
    (void)turn;
    const rasteriser *r = data;
    draw_flags(r->boxes, r->program, r->boxes->count, depth_bias);
    return HIZ_OK;
}

outcome time_rasterised_boxes(bench *b, const rasteriser *r, const uint32_t *oracle)
{
    run_rasterised_boxes(r, 0);
    workload_read_results(r->boxes);
    return finish(b, r->boxes, "rasterised boxes", (timed_call){run_rasterised_boxes, r}, oracle);
}

void raster_issue_queries(const rasteriser *r, const uint32_t *boxes, uint32_t count)
{
    const workload *w = r->boxes;
    begin_boxes(w, &w->painter, depth_bias);
    for (uint32_t i = 0; i < count; i++) {
        glBeginQuery(GL_ANY_SAMPLES_PASSED, r->queries[i]);
        renderer_draw_boxes(&w->painter, boxes ? boxes[i] : i, 1);
        glEndQuery(GL_ANY_SAMPLES_PASSED);
    }
    end_boxes();
}

static hiz_status run_occlusion_queries(const void *data, uint32_t turn)
{
    (void)turn;
    const rasteriser *r = data;
    raster_issue_queries(r, NULL, r->boxes->count);
    return HIZ_OK;
}

outcome time_occlusion_queries(bench *b, const rasteriser *r, const uint32_t *oracle)
{
    run_occlusion_queries(r, 0);
    for (uint32_t i = 0; i < r->boxes->count; i++)
        glGetQueryObjectuiv(r->queries[i], GL_QUERY_RESULT, &r->boxes->flags[i]);
    return finish(b, r->boxes, "occlusion queries", (timed_call){run_occlusion_queries, r}, oracle);
}

uint64_t raster_count_fragments(const workload *w, const renderer *painter, const uint32_t *boxes,
                                uint32_t count)
{
    GLuint query = 0;
    glGenQueries(1, &query);
    begin_boxes(w, painter, 0);
    glDepthFunc(GL_ALWAYS);
    glBeginQuery(GL_SAMPLES_PASSED, query);
    for (uint32_t i = 0; i < count; i++)
        renderer_draw_boxes(painter, boxes[i], 1);
    glEndQuery(GL_SAMPLES_PASSED);
    end_boxes();
    GLuint64 fragments = 0;
    glGetQueryObjectui64v(query, GL_QUERY_RESULT, &fragments);
    glDeleteQueries(1, &query);
    return fragments;
}
