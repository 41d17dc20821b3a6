#define CALLS_LIBRARY_DIRECTLY
#include "tests/support/vulkan/frames.h"

#include "tests/support/recorded_context.h"

enum { MAX_IN_FLIGHT = 8, MAX_EXPECTATIONS = 128 };

typedef struct {
    const char *letters;
    const uint32_t *reasons;
} expectation;

typedef struct {
    recording recording;
    expectation expected[MAX_EXPECTATIONS];
    size_t expected_count;
} frame;

static struct {
    const vulkan_queue *queue;
    frame frames[MAX_IN_FLIGHT];
    uint64_t serial, finished;
} host;

static frame *frame_of(uint64_t serial)
{
    return &host.frames[serial % MAX_IN_FLIGHT];
}

static void free_recordings(void *unused)
{
    (void)unused;
    for (size_t i = 0; i < MAX_IN_FLIGHT; i++)
        free_recording(&host.frames[i].recording);
}

void start_host(const vulkan_queue *queue, hiz_vulkan_flush flush)
{
    bridge_desc.queue_family = queue->family;
    bridge_desc.flush = flush;
    use_new_context(0);
    memset(&host, 0, sizeof host);
    host.queue = queue;
    release_later(free_recordings, NULL);
}

VkCommandBuffer begin_frame(void)
{
    assert_true(host.serial - host.finished < MAX_IN_FLIGHT);
    frame *next = frame_of(++host.serial);
    next->recording = start_recording(host.queue);
    next->expected_count = 0;
    assert_ok(hiz_vulkan_begin(fixture.context, next->recording.commands, host.serial));
    return next->recording.commands;
}

uint64_t frame_serial(void)
{
    return host.serial;
}

void end_frame(void)
{
    assert_ok(hiz_vulkan_end(fixture.context));
    check_nothing_is_unordered();
    if (frame_of(host.serial)->expected_count > 0)
        record_full_barrier(frame_of(host.serial)->recording.commands);
}

void discard_frame(void)
{
    end_frame();
    free_recording(&frame_of(host.serial)->recording);
    frame_of(host.serial)->expected_count = 0;
}

void submit_frames(void)
{
    for (uint64_t serial = host.finished + 1; serial <= host.serial; serial++) {
        recording *held = &frame_of(serial)->recording;
        if (held->commands && !held->fence)
            submit_recording(held);
    }
}

static void check_expectation(expectation expected)
{
    const uint32_t *wanted = parse_reasons(expected.letters);
    for (size_t i = 0; expected.letters[i]; i++)
        if (expected.reasons[i] != wanted[i])
            fail_msg("frame %u, object %zu: reason %u instead of %u", (unsigned)host.finished, i,
                     expected.reasons[i], wanted[i]);
}

static void finish_oldest_frame(void)
{
    frame *oldest = frame_of(++host.finished);
    if (oldest->recording.commands)
        run_recording(&oldest->recording);
    for (size_t i = 0; i < oldest->expected_count; i++)
        check_expectation(oldest->expected[i]);
}

void finish_all_frames_but(uint32_t in_flight)
{
    while (host.serial - host.finished > in_flight)
        finish_oldest_frame();
    assert_ok(hiz_vulkan_finished(fixture.context, host.finished));
}

void run_frame(void)
{
    end_frame();
    finish_all_frames_but(0);
}

VkResult flush_frame(void *user)
{
    (void)user;
    recorder.counts.waits++;
    end_frame();
    while (host.finished < host.serial)
        finish_oldest_frame();
    begin_frame();
    return VK_SUCCESS;
}

const hiz_outputs *expect_reasons(const char *letters)
{
    frame *present = frame_of(host.serial);
    vulkan_buffer *results = scratch(1, sizeof *results);
    hiz_outputs *outputs = scratch(1, sizeof *outputs);
    *results = make_mapped_buffer(NULL, strlen(letters) * sizeof(uint32_t));
    *outputs =
        *HIZ_DESC(hiz_outputs, .result_format = HIZ_RESULT_REASON, .results = &results->array);
    assert_true(present->expected_count < MAX_EXPECTATIONS);
    present->expected[present->expected_count++] = (expectation){letters, results->mapping};
    return outputs;
}

const hiz_depth_source *make_wall_source(uint32_t size, uint32_t left, uint32_t right)
{
    vulkan_image *depth = scratch(1, sizeof *depth);
    *depth = make_vulkan_image((hiz_depth_source){
        .vulkan_format = VK_FORMAT_R32_SFLOAT, .vulkan_width = size, .vulkan_height = size});
    recording upload = start_recording(host.queue);
    record_depth_upload(
        upload.commands, depth,
        make_mapped_buffer(wall_picture(size, left, right).depths, sizeof(float) * size * size));
    run_recording(&upload);
    return &depth->source;
}

hiz_status rebuild_scene(hiz_pyramid *pyramid, const hiz_depth_source *source)
{
    return hiz_pyramid_rebuild(
        pyramid, HIZ_DESC(hiz_rebuild_desc, .source = source, .world_to_clip = scene_matrix()->m));
}

const hiz_objects *objects_for(const char *letters)
{
    box_set *all = make_box_set(letters);
    all->bounds = *HIZ_DESC(hiz_array, .memory = all->boxes);
    return &all->objects;
}

void record_query(hiz_pyramid *pyramid, const char *letters, const char *expected)
{
    assert_ok(hiz_query_aabbs(pyramid, HIZ_DESC(hiz_query_desc, .objects = objects_for(letters),
                                                .precision = HIZ_PRECISION_FAST,
                                                .outputs = expect_reasons(expected))));
}
