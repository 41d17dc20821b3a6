#include "bench/gl_usage.h"
#include "bench/queries.h"

#include <malloc.h>

enum { FRAMES_PER_SIZE = 10, SIZES = 4, CYCLE = FRAMES_PER_SIZE * SIZES };

typedef struct {
    gl_usage gl;
    double pyramid_megabytes, heap_megabytes;
} usage;

/* Frame 0 has the full size, at which results can be checked. */
static hiz_status run_frame(const void *data, uint32_t frame)
{
    const query *asked = data;
    const workload *w = asked->boxes;
    const uint32_t step = (frame + FRAMES_PER_SIZE - 1) / FRAMES_PER_SIZE % SIZES;
    const uint32_t width = w->size.width / (step + 1), height = w->size.height - 7 * step;
    const hiz_depth_source *source =
        HIZ_DESC(hiz_depth_source, .name = w->target.depth, .viewport = {0, 0, width, height});
    hiz_status status = hiz_pyramid_resize(asked->pyramid, width, height);
    if (status == HIZ_OK)
        status = hiz_pyramid_rebuild(asked->pyramid, HIZ_DESC(hiz_rebuild_desc, .source = source,
                                                              .world_to_clip = w->matrix.raw[0]));
    return status == HIZ_OK ? query_run(asked, frame) : status;
}

static usage use_after(bench *b, workload *w, const query *asked, uint32_t frames, bool *correct)
{
    for (uint32_t frame = 1; *correct && frame < frames; frame++) {
        *correct = bench_succeeded(b, b->context, run_frame(asked, frame));
        /* Waiting here, as a buffer swap would, keeps the driver from queueing many frames and
         * holding on to their old storage. */
        if (frame % CYCLE == 0)
            glFinish();
    }
    *correct &= !workload_check(b, w, "the last frame", (timed_call){run_frame, asked}).time.wrong;
    const struct mallinfo2 heap = mallinfo2();
    return (usage){gl_usage_measure(),
                   1e-6 * (double)bench_pyramid_info(asked->pyramid).memory_bytes,
                   1e-6 * (double)(heap.uordblks + heap.hblkhd)};
}

static void report_growth(bench *b, const char *what, double before, figure after)
{
    REPORT(&b->report, what, CELL(exactly(before), "at first"), CELL(after, "at last"),
           CELL(ratio(after, exactly(before)), "x"));
}

static void run(bench *b)
{
    report_subject(&b->report, "%u frames, with a resize in every %d", b->scale.endurance_frames,
                   FRAMES_PER_SIZE);
    workload *w = workload_scene(b, &b->city.world);
    workload_look(w, 0);
    const query asked = {w, .pyramid = workload_pyramid(b, w, HIZ_KIND_DEFAULT)};
    bool correct = true;
    const usage first = use_after(b, w, &asked, CYCLE, &correct);
    const usage last = use_after(b, w, &asked, b->scale.endurance_frames, &correct);

    report_growth(b, "GL objects", first.gl.objects, (figure){last.gl.objects, .wrong = !correct});
    report_growth(b, "MB of buffers and pyramid",
                  first.gl.buffer_megabytes + first.pyramid_megabytes,
                  exactly(last.gl.buffer_megabytes + last.pyramid_megabytes));
    report_growth(b, "MB of heap, with the driver", first.heap_megabytes,
                  exactly(last.heap_megabytes));
    hiz_pyramid_destroy(asked.pyramid);
    workload_destroy(w);
}

const section section_endurance = {
    "endurance", "memory and GL objects over many frames and resizes", .run = run};
