/* Tests a context's lifetime: unsupported drivers, logging, context loss and destruction order. */
#include "tests/support/api_script.h"
#include "tests/support/recorded_context.h"
#include "tests/support/vulkan/recorder.h"

static void assert_unsupported(recorder_quirks quirks, const char *words)
{
    set_quirks(quirks);
    const unsigned held = recorder_held().objects;
    const hiz_context_desc desc = recorded_context_desc();
    hiz_context *context = fixture.context;
    assert_int_equal(hiz_context_create(&desc, &context), HIZ_ERROR_UNSUPPORTED);
    assert_null(context);
    assert_int_equal(recorder_held().objects, held);
    if (!*words || !strstr(desc.message, words))
        fail_msg("\"%s\" does not mention \"%s\"", desc.message, words);
}

static void a_context_without_compute_is_unsupported(void **state)
{
    (void)state;
    assert_unsupported((recorder_quirks){.version = "2.1 Mesa"}, "4.3");
    assert_unsupported((recorder_quirks){.version = "OpenGL ES 2.0"}, "3.1");
    assert_unsupported((recorder_quirks){.version = "OpenGL ES 3.0"}, "3.1");
    assert_unsupported(
        (recorder_quirks){.version = "4.1 Metal", .hidden_extension = "GL_ARB_compute_shader"},
        "compute");
}

static void multisampled_arrays_are_refused_without_their_extension(void **state)
{
    (void)state;
    assert_true(fixture.capabilities.reads_multisampled_arrays);
    set_quirks(
        (recorder_quirks){.version = "OpenGL ES 3.1",
                          .hidden_extension = "GL_OES_texture_storage_multisample_2d_array"});
    use_new_context(0);
    hiz_capabilities found = {.struct_size = sizeof found};
    assert_ok(hiz_context_get_capabilities(fixture.context, &found));
    assert_false(found.reads_multisampled_arrays);
    assert_int_equal(found.max_stride, 8192);
    const hiz_depth_source *source = HIZ_DESC(hiz_depth_source, .name = make_texture(),
                                              .kind = HIZ_SOURCE_TEXTURE_2D_MULTISAMPLE_ARRAY);
    assert_refused(
        rebuild_in_pixels(make_pyramid((hiz_pyramid_desc){.width = 1, .height = 1}), source),
        HIZ_ERROR_UNSUPPORTED, "source.kind");
}

static hiz_proc find_nothing(const char *name)
{
    (void)name;
    return NULL;
}

static hiz_proc find_all_but_dispatch(const char *name)
{
    return strcmp(name, "glDispatchCompute") == 0 ? NULL : recorder_get_proc_address(name);
}

static void a_loader_that_finds_too_little_is_refused(void **state)
{
    (void)state;
    const hiz_get_proc_address loaders[] = {find_nothing, find_all_but_dispatch};
    for (size_t i = 0; i < COUNT_OF(loaders); i++) {
        hiz_context_desc desc = fixture.desc;
        desc.get_proc_address = loaders[i];
        hiz_context *context = NULL;
        assert_int_equal(hiz_context_create(&desc, &context), HIZ_ERROR_UNSUPPORTED);
        assert_non_null(strstr(desc.message, i ? "compute" : "get_proc_address"));
    }
}

static void no_current_gl_context_is_refused(void **state)
{
    (void)state;
    hiz_context *context = NULL;
    headless_set_current(&fixture.gl, false);
    const hiz_status status = hiz_context_create(&fixture.desc, &context);
    headless_set_current(&fixture.gl, true);
    assert_int_equal(status, HIZ_ERROR_UNSUPPORTED);
    assert_non_null(strstr(fixture.desc.message, "current"));
}

static void capabilities_describe_the_driver(void **state)
{
    (void)state;
    assert_int_equal(fixture.capabilities.gl_version, fixture.is_vulkan ? 0 : epoxy_gl_version());
    assert_int_equal(fixture.capabilities.is_es, !epoxy_is_desktop_gl());

    hiz_context_desc desc = fixture.desc;
    desc.disabled_features = HIZ_FEATURE_SUBGROUPS | HIZ_FEATURE_IMAGE_ATOMICS;
    hiz_context *context = NULL;
    hiz_capabilities capabilities = {.struct_size = sizeof capabilities, .features = ~0U};
    assert_ok(hiz_context_create(&desc, &context));
    assert_ok(hiz_context_get_capabilities(context, &capabilities));
    hiz_context_destroy(context);
    assert_int_equal(capabilities.features, 0);
}

static void the_self_test_passes_here_and_catches_bad_drivers(void **state)
{
    (void)state;
    assert_ok(hiz_context_self_test(fixture.context));
    const unsigned held = recorder_held().objects;
    set_quirks((recorder_quirks){.clears_depth_to_zero = true});
    assert_refused(hiz_context_self_test(fixture.context), HIZ_ERROR_DRIVER, "depth");
    set_quirks((recorder_quirks){.drops_dispatches = true});
    assert_refused(hiz_context_self_test(fixture.context), HIZ_ERROR_DRIVER, "without culling");
    assert_int_equal(recorder_held().objects, held);
}

typedef struct {
    unsigned errors, notes;
    char last_error[512];
} log_counters;

static void write_log(void *user, uint32_t level, const char *message)
{
    log_counters *logged = user;
    logged->notes += level == HIZ_LOG_INFO;
    logged->errors += level == HIZ_LOG_ERROR;
    if (level == HIZ_LOG_ERROR)
        snprintf(logged->last_error, sizeof logged->last_error, "%s", message);
}

static void every_error_and_compile_is_logged(void **state)
{
    (void)state;
    log_counters *logged = scratch(1, sizeof *logged);
    hiz_context_desc desc = recorded_context_desc();
    desc.log = write_log;
    desc.log_user = logged;
    recorder.counts.compiles = 0;
    hiz_context *context = NULL;
    assert_ok(hiz_context_create(&desc, &context));
    assert_ok(hiz_context_self_test(context));
    assert_int_equal(logged->errors, 0);
    assert_true(logged->notes > 0 && logged->notes >= recorder.counts.compiles / 2);

    hiz_readback *readback = NULL;
    assert_int_equal(hiz_readback_create(context, 0, NULL), HIZ_ERROR_INVALID);
    assert_int_equal(logged->errors, 1);
    assert_string_equal(logged->last_error, hiz_context_message(context));
    assert_ok(hiz_readback_create(context, 0, &readback));
    assert_int_equal(hiz_readback_poll(readback, HIZ_DESC(hiz_ticket, .count = 0)), HIZ_EMPTY);
    assert_int_equal(logged->errors, 1);
    hiz_readback_destroy(readback);
    hiz_context_destroy(context);

    desc.get_proc_address = NULL;
    assert_int_equal(hiz_context_create(&desc, &context), HIZ_ERROR_INVALID);
    assert_int_equal(logged->errors, 2);
    assert_string_equal(logged->last_error, desc.message);
}

static void an_abandoned_context_never_calls_the_driver(void **state)
{
    (void)state;
    const unsigned held = recorder.vulkan_held.objects;
    use_new_context(0);
    api_script *script = make_api_script();
    for (const api_step *step = api_steps; strcmp(step->name, "wait_for_ticket") != 0; step++)
        assert_step_status(step, step->call(script), HIZ_OK);

    recorder.counts.calls = 0;
    hiz_context_abandon(fixture.context);
    hiz_context_abandon(fixture.context);
    for (const api_step *step = api_steps; step->name; step++) {
        api_script copy = *script; /* a failed create call clears its handle */
        assert_step_status(step, step->call(&copy), HIZ_ERROR_LOST);
    }
    assert_refused(hiz_pyramid_bind(script->pyramid, 0, 0), HIZ_ERROR_LOST, "abandon");
    release_since(0);
    assert_int_equal(recorder.counts.calls, 0);
    destroy_abandoned_vulkan_objects(held);
}

enum { CONTEXT, PYRAMID, HISTORY, HIERARCHY, READBACK, HANDLE_KINDS };

static void destroy_one(api_script *script, int kind)
{
    if (kind == CONTEXT)
        hiz_context_destroy(fixture.context);
    else if (kind == PYRAMID)
        hiz_pyramid_destroy(script->pyramid);
    else if (kind == HISTORY)
        hiz_history_destroy(script->history);
    else if (kind == HIERARCHY)
        hiz_hierarchy_destroy(script->hierarchy);
    else
        hiz_readback_destroy(script->readback);
}

static api_script create_handles(const box_set *all)
{
    api_script script = {0};
    const hiz_context_desc desc = recorded_context_desc();
    assert_int_equal(hiz_context_create(&desc, &fixture.context), HIZ_OK);
    assert_ok(hiz_pyramid_create(fixture.context,
                                 HIZ_DESC(hiz_pyramid_desc, .conventions = &gl_conventions,
                                          .width = SCENE_SIZE, .height = SCENE_SIZE),
                                 &script.pyramid));
    assert_ok(hiz_history_create(fixture.context, &script.history));
    assert_ok(hiz_hierarchy_create(fixture.context, &all->objects, &script.hierarchy));
    assert_ok(hiz_readback_create(fixture.context, 0, &script.readback));
    return script;
}

static void put_context_back(void *context)
{
    fixture.context = context;
}

static void handles_are_destroyed_in_any_order(void **state)
{
    (void)state;
    release_later(put_context_back, fixture.context);
    const box_set *all = make_box_set("VOX");
    const unsigned held = recorder_held().objects;
    /* The number of kinds is prime, so any step size visits them all. */
    for (int first = 0; first < HANDLE_KINDS; first++) {
        for (int step = 1; step < HANDLE_KINDS; step++) {
            api_script script = create_handles(all);
            for (int i = 0; i < HANDLE_KINDS; i++)
                destroy_one(&script, (first + i * step) % HANDLE_KINDS);
            assert_int_equal(recorder_held().objects, held);
        }
    }
}

static void handles_outlive_their_context(void **state)
{
    (void)state;
    hiz_context *shared = fixture.context;
    release_later(put_context_back, shared);
    const box_set *all = make_box_set("VOO");
    const unsigned held = recorder_held().objects;
    api_script script = create_handles(all);
    hiz_context_destroy(fixture.context);
    fixture.context = shared;

    rebuild_wall_pyramid(script.pyramid);
    output_set *out = OUTPUT_SET(3, .with = WITH_ALL);
    out->outputs.readback = script.readback;
    assert_ok(hiz_query_aabbs(script.pyramid,
                              HIZ_DESC(hiz_query_desc, .hierarchy = script.hierarchy,
                                       .history = script.history, .outputs = &out->outputs)));
    assert_output_set(out, all->reasons);
    end_api_script(&script);
    assert_int_equal(recorder_held().objects, held);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        OPENGL_TEST(a_context_without_compute_is_unsupported),
        OPENGL_TEST(multisampled_arrays_are_refused_without_their_extension),
        OPENGL_TEST(a_loader_that_finds_too_little_is_refused),
        OPENGL_TEST(no_current_gl_context_is_refused),
        TEST(capabilities_describe_the_driver),
        TEST(the_self_test_passes_here_and_catches_bad_drivers),
        TEST(every_error_and_compile_is_logged),
        TEST(handles_are_destroyed_in_any_order),
        TEST(handles_outlive_their_context),
        TEST(an_abandoned_context_never_calls_the_driver),
    };
    return RUN_RECORDED_TESTS(tests);
}
