/* Bad input on Vulkan gets a status and a message, and records and leaks nothing.
 * tests/core/resources makes every allocation fail in turn. */
#define CALLS_LIBRARY_DIRECTLY
#include "tests/support/recorded_context.h"
#include "tests/support/vulkan/frames.h"

#define INVALID HIZ_ERROR_INVALID
#define UNSUPPORTED HIZ_ERROR_UNSUPPORTED

#define assert_refused_cleanly(call, status, words)                                                \
    do {                                                                                           \
        const unsigned commands_before = vulkan_recorder.commands;                                 \
        assert_refused(call, status, words);                                                       \
        assert_int_equal(vulkan_recorder.commands, commands_before);                               \
    } while (0)

typedef struct {
    hiz_pyramid *pyramid;
    hiz_depth_source source;
    hiz_array bounds, results;
    hiz_objects objects;
    hiz_outputs outputs;
    hiz_query_desc query;
    const uint32_t *words; /* of `results` */
} scene;

/* Leaves a frame open, in which the pyramid has been built. */
static scene *start_scene(hiz_vulkan_flush flush)
{
    start_host(&vulkan.graphics, flush);
    scene *s = scratch(1, sizeof *s);
    const vulkan_buffer results = make_mapped_buffer(NULL, 2 * sizeof(uint32_t));
    s->pyramid = make_pyramid((hiz_pyramid_desc){.width = SCENE_SIZE, .height = SCENE_SIZE});
    s->source = *make_wall_source(SCENE_SIZE, 0, 32);
    s->bounds = make_mapped_buffer(make_box_set("VO")->boxes, 2 * sizeof(box)).array;
    s->results = results.array;
    s->words = results.mapping;
    s->objects = *HIZ_DESC(hiz_objects, .count = 2, .bounds = &s->bounds);
    s->outputs = *HIZ_DESC(hiz_outputs, .results = &s->results);
    s->query = *HIZ_DESC(hiz_query_desc, .objects = &s->objects, .outputs = &s->outputs,
                         .precision = HIZ_PRECISION_FAST);
    begin_frame();
    assert_ok(rebuild_scene(s->pyramid, &s->source));
    return s;
}

static void assert_scene_still_works(const scene *s)
{
    run_frame();
    assert_memory_equal(s->words, WORDS(GUARD_WORD, GUARD_WORD), 2 * sizeof(uint32_t));
    begin_frame();
    assert_ok(rebuild_scene(s->pyramid, &s->source));
    record_query(s->pyramid, "VO", "VO");
    run_frame();
}

#define assert_array_refused(s, array, words, ...)                                                 \
    do {                                                                                           \
        const hiz_array right = (s)->array;                                                        \
        (s)->array = *HIZ_DESC(hiz_array, __VA_ARGS__);                                            \
        assert_refused_cleanly(hiz_query_aabbs((s)->pyramid, &(s)->query), INVALID, words);        \
        (s)->array = right;                                                                        \
    } while (0)

static void wrong_buffers_are_refused(void **state)
{
    (void)state;
    scene *s = start_scene(NULL);
    const uint64_t bounds = s->bounds.vulkan_buffer, results = s->results.vulkan_buffer;
    assert_array_refused(s, bounds, "bounds.buffer is a GL name", .buffer = make_buffer(NULL, 48));
    assert_array_refused(s, results, "results.buffer is a GL name", .buffer = 1,
                         .vulkan_buffer = results, .vulkan_size = 8);
    assert_array_refused(s, bounds, "47 bytes, too few", .vulkan_buffer = bounds,
                         .vulkan_size = 47);
    assert_array_refused(s, results, "too few", .vulkan_buffer = results, .vulkan_size = 8,
                         .offset = 4);
    assert_array_refused(s, results, "vulkan_size", .vulkan_buffer = results);
    assert_array_refused(s, results, "vulkan_size", .vulkan_buffer = results,
                         .vulkan_size = VK_WHOLE_SIZE);
    assert_array_refused(s, bounds, "both", .vulkan_buffer = bounds, .vulkan_size = 48,
                         .memory = s);
    assert_scene_still_works(s);
}

#define assert_source_refused(s, status, words, ...)                                               \
    do {                                                                                           \
        hiz_depth_source source = (s)->source;                                                     \
        __VA_ARGS__;                                                                               \
        assert_refused_cleanly(rebuild_scene((s)->pyramid, &source), status, words);               \
    } while (0)

static void wrong_sources_are_refused_and_invalidate(void **state)
{
    (void)state;
    const scene *s = start_scene(NULL);
    assert_source_refused(s, INVALID, "name is OpenGL's", source.name = 1);
    assert_source_refused(s, INVALID, "kind is OpenGL's", source.kind = HIZ_SOURCE_RENDERBUFFER);
    assert_source_refused(s, INVALID, "kind is OpenGL's", source.kind = HIZ_SOURCE_FRAMEBUFFER);
    assert_source_refused(s, INVALID, "vulkan_view", source.vulkan_view = 0);
    assert_source_refused(s, INVALID, "vulkan_layout", source.vulkan_layout = 0);
    assert_source_refused(s, INVALID, "vulkan_layout",
                          source.vulkan_layout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL);
    assert_source_refused(s, INVALID, "vulkan_format", source.vulkan_format = VK_FORMAT_R8_UNORM);
    assert_source_refused(s, INVALID, "vulkan_width", source.vulkan_height = 0);
    assert_source_refused(s, INVALID, "63", source.vulkan_width = 63);
    assert_source_refused(s, INVALID, "vulkan_samples", source.vulkan_samples = 4);
    assert_source_refused(s, INVALID, "vulkan_samples",
                          source.kind = HIZ_SOURCE_TEXTURE_2D_MULTISAMPLE);
    assert_source_refused(s, INVALID, "vulkan_layers", source.vulkan_layers = 2);
    assert_source_refused(s, INVALID, "layer", source.layer = 1);
    assert_source_refused(s, UNSUPPORTED, "imageCubeArray", source.vulkan_layers = 6,
                          source.kind = HIZ_SOURCE_TEXTURE_CUBE_MAP_ARRAY);
    assert_refused_cleanly(hiz_pyramid_bind(s->pyramid, 0, 0), INVALID, "pyramid_bindings");
    record_query(s->pyramid, "VO", "VV");
    assert_scene_still_works(s);
}

static void restore_context(void *context)
{
    hiz_context_destroy(fixture.context);
    fixture.context = context;
}

static void an_opengl_context_refuses_what_is_vulkans(void **state)
{
    (void)state;
    const scene *s = start_scene(NULL);
    run_frame();
    release_later(restore_context, fixture.context);
    assert_int_equal(hiz_context_create(&fixture.desc, &fixture.context), HIZ_OK);
    hiz_pyramid *pyramid =
        make_pyramid((hiz_pyramid_desc){.width = SCENE_SIZE, .height = SCENE_SIZE});
    assert_refused(rebuild_scene(pyramid, &s->source), INVALID, "vulkan_view");
    assert_refused(hiz_query_aabbs(pyramid, &s->query), INVALID, "bounds.vulkan_buffer");
    assert_refused(hiz_vulkan_begin(fixture.context, NULL, 1), INVALID, "OpenGL context");
    assert_refused(hiz_vulkan_end(fixture.context), INVALID, "OpenGL context");
    assert_refused(hiz_vulkan_finished(fixture.context, 1), INVALID, "OpenGL context");
    assert_refused(
        hiz_vulkan_pyramid_bindings(pyramid, HIZ_DESC(hiz_vulkan_bindings, .glsl_version = 0)),
        INVALID, "OpenGL context");
}

static void work_needs_a_command_buffer(void **state)
{
    (void)state;
    scene *s = start_scene(flush_frame);
    hiz_readback *readback = s->outputs.readback = make_readback(1);
    hiz_ticket ticket = {.struct_size = sizeof ticket};
    run_frame();
    assert_refused_cleanly(hiz_query_aabbs(s->pyramid, &s->query), INVALID, "hiz_vulkan_begin");
    assert_int_equal(hiz_readback_poll(readback, &ticket), HIZ_EMPTY);
    s->outputs.readback = NULL;
    assert_refused_cleanly(hiz_history_replay(make_history(), &s->query), INVALID, "_begin");
    assert_refused_cleanly(hiz_query_visible(s->pyramid, &s->query, &ticket), INVALID, "_begin");
    assert_refused_cleanly(hiz_context_self_test(fixture.context), INVALID, "hiz_vulkan_begin");
    assert_refused_cleanly(rebuild_scene(s->pyramid, &s->source), INVALID, "hiz_vulkan_begin");
    assert_refused_cleanly(hiz_vulkan_begin(fixture.context, NULL, 9), INVALID, "command_buffer");
    VkCommandBuffer commands = begin_frame();
    assert_refused_cleanly(hiz_vulkan_begin(fixture.context, commands, 1), INVALID, "serial");
    assert_refused_cleanly(hiz_vulkan_begin(fixture.context, commands, 0), INVALID, "serial");
    record_query(s->pyramid, "VO", "VV");
    assert_scene_still_works(s);
}

static void calls_that_wait_need_a_flush(void **state)
{
    (void)state;
    scene *s = start_scene(NULL);
    hiz_ticket ticket = {.struct_size = sizeof ticket};
    hiz_hierarchy *hierarchy = NULL;
    const hiz_level_desc *level =
        HIZ_DESC(hiz_level_desc, .level = 6, .depths = &(float){0}, .capacity = 1);
    const hiz_check_desc *check = HIZ_DESC(hiz_check_desc, .objects = &s->objects);
    assert_refused_cleanly(hiz_context_self_test(fixture.context), UNSUPPORTED, "flush");
    assert_refused_cleanly(hiz_pyramid_read_level(s->pyramid, level), UNSUPPORTED, "mipmap");
    assert_refused_cleanly(hiz_pyramid_check(s->pyramid, check), UNSUPPORTED, "flush");
    assert_refused_cleanly(hiz_hierarchy_create(fixture.context, &s->objects, &hierarchy),
                           UNSUPPORTED, "CPU memory");
    assert_refused_cleanly(hiz_query_visible(s->pyramid, &s->query, &ticket), UNSUPPORTED,
                           "hiz_query_start");
    s->query.outputs = NULL;
    assert_ok(hiz_query_start(s->pyramid, &s->query));
    assert_refused_cleanly(hiz_query_finish(s->pyramid, &ticket), UNSUPPORTED, "_finished");
    assert_scene_still_works(s);
    assert_ok(hiz_query_finish(s->pyramid, &ticket));
    assert_memory_equal(ticket.results, WORDS(1, 0), 2 * sizeof(uint32_t));
}

static VkResult flush_result;

static VkResult flush_nothing(void *user)
{
    (void)user;
    return flush_result;
}

static void a_flush_that_fails_is_reported(void **state)
{
    (void)state;
    scene *s = start_scene(flush_nothing);
    hiz_ticket ticket = {.struct_size = sizeof ticket};
    const hiz_level_desc *level =
        HIZ_DESC(hiz_level_desc, .level = 6, .depths = &(float){0}, .capacity = 1);
    s->query.outputs = NULL;
    flush_result = VK_SUCCESS;
    assert_refused(hiz_query_visible(s->pyramid, &s->query, &ticket), INVALID, "greater serial");
    assert_refused(hiz_pyramid_read_level(s->pyramid, level), INVALID, "greater serial");
    flush_result = VK_ERROR_INITIALIZATION_FAILED;
    assert_refused(hiz_query_finish(s->pyramid, &ticket), HIZ_ERROR_DRIVER, "flush returned");
    assert_refused(hiz_pyramid_read_level(s->pyramid, level), HIZ_ERROR_DRIVER, "flush returned");
    assert_scene_still_works(s);
}

/* The frame is thrown away without a word to the library, which is then destroyed. */
static void assert_lost_for_good(scene *s, unsigned held)
{
    assert_refused_cleanly(hiz_query_aabbs(s->pyramid, &s->query), HIZ_ERROR_LOST, "lost");
    assert_refused_cleanly(rebuild_scene(s->pyramid, &s->source), HIZ_ERROR_LOST, "lost");
    assert_refused_cleanly(hiz_vulkan_end(fixture.context), HIZ_ERROR_LOST, "lost");
    assert_refused_cleanly(hiz_vulkan_finished(fixture.context, 1), HIZ_ERROR_LOST, "lost");
    release_since(0);
    assert_int_equal(recorder_held().objects, held);
}

static void a_flush_may_find_the_device_lost(void **state)
{
    (void)state;
    const unsigned held = recorder_held().objects;
    scene *s = start_scene(flush_nothing);
    flush_result = VK_ERROR_DEVICE_LOST;
    assert_refused(hiz_context_self_test(fixture.context), HIZ_ERROR_LOST, "device is lost");
    assert_lost_for_good(s, held);
}

static void any_call_to_the_driver_may_find_the_device_lost(void **state)
{
    (void)state;
    const unsigned held = recorder_held().objects;
    for (unsigned fail_at = 1;; fail_at++) {
        scene *s = start_scene(NULL);
        s->outputs.readback = make_readback(1);
        s->query.history = make_history();
        const unsigned commands = vulkan_recorder.commands;
        recorder.failed_call = NULL;
        set_quirks((recorder_quirks){.fail_at = fail_at, .failure = VK_ERROR_DEVICE_LOST});
        const hiz_status status = hiz_query_aabbs(s->pyramid, &s->query);
        if (!recorder.failed_call) {
            assert_true(status == HIZ_OK && fail_at > 8);
            return;
        }
        assert_refused(status, HIZ_ERROR_LOST, "device is lost");
        assert_int_equal(vulkan_recorder.commands, commands);
        assert_lost_for_good(s, held);
    }
}

#define assert_context_refused(status, words, ...)                                                 \
    do {                                                                                           \
        hiz_vulkan_desc desc = bridge_desc;                                                        \
        __VA_ARGS__;                                                                               \
        assert_creation_fails(desc, status, words);                                                \
    } while (0)

static void assert_creation_fails(hiz_vulkan_desc desc, hiz_status status, const char *words)
{
    char message[256] = "";
    const unsigned held = recorder_held().objects;
    hiz_context *context = fixture.context;
    desc.message = message;
    desc.message_size = sizeof message;
    assert_int_equal(hiz_vulkan_context_create(&desc, &context), status);
    assert_null(context);
    if (!strstr(message, words))
        fail_msg("\"%s\" does not mention \"%s\"", message, words);
    assert_int_equal(recorder_held().objects, held);
    recorder.quirks = (recorder_quirks){0};
}

static PFN_vkVoidFunction find_nothing(VkInstance instance, const char *name)
{
    (void)instance, (void)name;
    return NULL;
}

static void a_wrong_device_is_refused(void **state)
{
    (void)state;
    assert_int_equal(hiz_vulkan_context_create(NULL, &(hiz_context *){NULL}), INVALID);
    assert_int_equal(hiz_vulkan_context_create(&bridge_desc, NULL), INVALID);
    assert_context_refused(INVALID, "get_instance_proc_addr", desc.get_instance_proc_addr = NULL);
    assert_context_refused(INVALID, "no function", desc.get_instance_proc_addr = find_nothing);
    assert_context_refused(INVALID, "desc.instance", desc.instance = NULL);
    assert_context_refused(INVALID, "desc.physical_device", desc.physical_device = NULL);
    assert_context_refused(INVALID, "desc.device", desc.device = NULL);
    assert_context_refused(INVALID, "queue_family", desc.queue_family = 1000);
    assert_context_refused(INVALID, "disabled_features", desc.disabled_features = 64);
    assert_context_refused(INVALID, "compute",
                           recorder.quirks.hidden_queue_flags = VK_QUEUE_COMPUTE_BIT);
    assert_context_refused(UNSUPPORTED, "1.1", recorder.quirks.vulkan_version = VK_API_VERSION_1_0);
    assert_context_refused(HIZ_ERROR_LOST, "lost", recorder.quirks.fail_at = 3,
                           recorder.quirks.failure = VK_ERROR_DEVICE_LOST);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(wrong_buffers_are_refused),
        TEST(wrong_sources_are_refused_and_invalidate),
        TEST(an_opengl_context_refuses_what_is_vulkans),
        TEST(work_needs_a_command_buffer),
        TEST(calls_that_wait_need_a_flush),
        TEST(a_flush_that_fails_is_reported),
        TEST(a_flush_may_find_the_device_lost),
        TEST(any_call_to_the_driver_may_find_the_device_lost),
        TEST(a_wrong_device_is_refused),
    };
    return RUN_VULKAN_TESTS(tests);
}
