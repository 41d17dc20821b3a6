#include "bench/hand_fused.h"
#include "bench/libhiz_frame.h"

/* libhiz logs each compile at this level. */
static void count_compiles(void *user, uint32_t level, const char *message)
{
    (void)message;
    *(int *)user += level == HIZ_LOG_INFO;
}

typedef struct {
    double start, ready, end; /* milliseconds */
    bool wrong;
} timeline;

static timeline begin(void)
{
    glFinish();
    return (timeline){.start = clock_milliseconds()};
}

static void run_first_frame(bench *b, culler method, timeline *times)
{
    times->ready = clock_milliseconds();
    times->wrong |= frame_check(b, &method, false).time.wrong;
    times->end = clock_milliseconds();
}

static void report_times(bench *b, const char *method, timeline times)
{
    const figure total = {.value = times.end - times.start, .wrong = times.wrong};
    REPORT(&b->report, method, CELL(total, "ms"),
           CELL(exactly(times.ready - times.start), "ms to create and compile"),
           CELL(exactly(times.end - times.ready), "ms first frame"));
}

static void start_libhiz(bench *b, const frame_data *frame)
{
    int compiles = 0;
    timeline times = begin();
    hiz_context *context =
        bench_create_context(b, (hiz_context_desc){.log = count_compiles, .log_user = &compiles});
    libhiz_frame state = libhiz_frame_create(b, context, frame, HIZ_PRECISION_DEFAULT);
    times.wrong = !bench_succeeded(b, context, libhiz_frame_warm_up(&state));
    const int early_compiles = compiles;
    run_first_frame(b, libhiz_frame_culler(&state, "libhiz"), &times);

    times.wrong |= !report_check(&b->report, compiles == early_compiles,
                                 "%d compiles followed the warm-up", compiles - early_compiles);
    report_times(b, "libhiz", times);
    REPORT(&b->report, "libhiz's warm-up", CELL(exactly(early_compiles), "shaders"));
    libhiz_frame_destroy(&state);
    hiz_context_destroy(context);
}

static void start_hand_fused(bench *b, const frame_data *frame)
{
    timeline times = begin();
    hand_fused state = hand_fused_create(b, frame);
    const culler method = hand_fused_culler(&state);
    run_first_frame(b, method, &times);
    report_times(b, method.name, times);
    hand_fused_destroy(&state);
}

static void run(bench *b)
{
    workload *w = workload_create(b, (scene){0}, &b->city.world, GL_DEPTH_COMPONENT32F);
    workload_look(w, 0);
    frame_data frame = frame_data_create(b, w);
    frame_data_copy_depth(&frame);
    start_libhiz(b, &frame);
    start_hand_fused(b, &frame);
    frame_data_destroy(&frame);
    workload_destroy(w);
}

const section section_startup = {"startup", "creation to first two-phase frame, cold shader cache",
                                 .run = run, .cold_start = true};
