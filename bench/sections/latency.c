#include "bench/random_boxes.h"
#include "tools/memory.h"

#include <sys/param.h>

extern const char bench_empty_comp[];

enum { BOXES = 3000 };

typedef struct {
    const workload *boxes;
    hiz_pyramid *pyramid;
    const hiz_objects *objects;
    bool rebuilds;
    hiz_ticket *ticket;
} round_trip;

static hiz_status run_round_trip(const void *data, uint32_t turn)
{
    (void)turn;
    const round_trip *trip = data;
    const workload *w = trip->boxes;
    const hiz_status status =
        trip->rebuilds ? bench_rebuild(trip->pyramid, w->target.depth, &w->matrix) : HIZ_OK;
    const hiz_query_desc *query =
        HIZ_DESC(hiz_query_desc, .precision = HIZ_PRECISION_TIGHT, .objects = trip->objects);
    return status == HIZ_OK ? hiz_query_visible(trip->pyramid, query, trip->ticket) : status;
}

static hiz_status run_empty_and_wait(const void *program, uint32_t turn)
{
    (void)turn;
    glUseProgram(*(const GLuint *)program);
    glDispatchCompute(1, 1, 1);
    GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    const GLenum waited = glClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, UINT64_MAX);
    glDeleteSync(fence);
    return waited == GL_WAIT_FAILED ? HIZ_ERROR_DRIVER : HIZ_OK;
}

static void measure(bench *b, workload *w, const char *method, const hiz_objects *objects,
                    bool rebuilds)
{
    hiz_ticket ticket = {.struct_size = sizeof ticket};
    const round_trip trip = {w, workload_pyramid(b, w, HIZ_KIND_DEFAULT), objects, rebuilds,
                             &ticket};
    if (bench_succeeded(b, b->context, run_round_trip(&trip, 0))) {
        for (uint32_t i = 0; i < ticket.count; i++)
            w->flags[i] = ticket.results[i];
        const outcome counted = workload_count(w);
        const bool correct = workload_check_flags(b, w, method, counted);
        const figure time = measure_from_idle(b, (timed_call){run_round_trip, &trip}, correct);
        REPORT(&b->report, method, CELL(time, "us"), CELL(exactly(counted.kept), "kept"));
    }
    hiz_pyramid_destroy(trip.pyramid);
}

/* Each box is moved to the origin, and its transform puts it back. */
static void measure_with_doubles(bench *b, workload *w)
{
    aabb *boxes = allocate(w->count, sizeof *boxes);
    double(*transforms)[4][4] = allocate(w->count, sizeof *transforms);
    for (uint32_t i = 0; i < w->count; i++) {
        const aabb box = w->world->bounds[i];
        boxes[i].max = glms_vec3_sub(box.max, box.min);
        for (int axis = 0; axis < 3; axis++) {
            transforms[i][axis][axis] = 1;
            transforms[i][3][axis] = box.min.raw[axis];
        }
        transforms[i][3][3] = 1;
    }
    measure(b, w, "with transforms in doubles",
            HIZ_DESC(hiz_objects, .count = w->count, .bounds = HIZ_DESC(hiz_array, .memory = boxes),
                     .transforms = HIZ_DESC(hiz_array, .memory = transforms),
                     .transform_layout = HIZ_TRANSFORM_4X4_COLUMN_MAJOR,
                     .flags = HIZ_OBJECTS_DOUBLE_TRANSFORMS),
            true);
    free(transforms);
    free(boxes);
}

static void run(bench *b)
{
    workload *w = workload_random(b, MIN(BOXES, b->scale.boxes));
    report_note("at %dx%d, by the clock from an idle GPU", w->size.width, w->size.height);
    const hiz_objects *in_memory = HIZ_DESC(
        hiz_objects, .count = w->count, .bounds = HIZ_DESC(hiz_array, .memory = w->world->bounds));
    const hiz_objects *in_buffer = HIZ_DESC(hiz_objects, .count = w->count,
                                            .bounds = HIZ_DESC(hiz_array, .buffer = w->copies[0]));
    measure(b, w, "boxes in CPU memory", in_memory, true);
    measure_with_doubles(b, w);
    measure(b, w, "boxes in a GL buffer", in_buffer, true);
    measure(b, w, "GL buffer, and no rebuild", in_buffer, false);
    const GLuint empty = bench_program(b, bench_empty_comp);
    REPORT(&b->report, "empty dispatch and a fence",
           CELL(measure_from_idle(b, (timed_call){run_empty_and_wait, &empty}, true), "us"));
    workload_destroy(w);
}

const section section_latency = {"latency", "from a rebuild to TIGHT results on the CPU",
                                 .run = run};
