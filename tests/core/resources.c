/* What libhiz allocates, when, and what happens if it cannot. */
#include "tests/support/api_script.h"
#include "tests/support/recorded_context.h"
#include "tests/support/recorder/heap.h"
#include "tests/support/tickets.h"

enum { MAX_ATTEMPTS = 500 };

typedef struct {
    recorder_holdings gl;
    size_t heap_blocks;
} footprint;

static footprint measure(void)
{
    return (footprint){recorder_held(), heap.blocks};
}

static bool same_footprint(footprint a, footprint b)
{
    return a.gl.objects == b.gl.objects && a.gl.buffer_bytes == b.gl.buffer_bytes &&
           a.gl.texels == b.gl.texels && a.heap_blocks == b.heap_blocks;
}

static void assert_footprint(footprint wanted)
{
    const footprint got = measure();
    assert_int_equal(got.gl.objects, wanted.gl.objects);
    assert_int_equal(got.gl.buffer_bytes, wanted.gl.buffer_bytes);
    assert_int_equal(got.gl.texels, wanted.gl.texels);
    assert_int_equal(got.heap_blocks, wanted.heap_blocks);
}

static void start_injecting(unsigned fail_at)
{
    recorder.failed_call = NULL;
    recorder.quirks.fail_at = fail_at;
    recorder.quirks.exhausts_every_heap = true;
    heap.watching = true;
}

/* Returns whether a failure was injected. */
static bool stop_injecting(void)
{
    recorder.quirks.fail_at = 0;
    recorder.quirks.exhausts_every_heap = false;
    heap.watching = false;
    return recorder.failed_call;
}

static void assert_failure_reported(const char *step, hiz_status status, const char *message)
{
    const char *call = recorder.failed_call;
    const bool shader = strcmp(call, "glCompileShader") == 0 || strcmp(call, "glLinkProgram") == 0;
    if (status != (shader ? HIZ_ERROR_DRIVER : HIZ_ERROR_MEMORY) || !*message)
        fail_msg("%s gave %s when %s failed: \"%s\"", step, hiz_status_name(status), call, message);
    if (glGetError() != GL_NO_ERROR)
        fail_msg("%s raised a GL error when %s failed", step, call);
}

/* Fails each of the step's driver calls in turn, and returns the number of failures. A failed
 * attempt may keep something, such as a compiled program. That renumbers the later calls, so the
 * count then starts again. */
static unsigned fail_each_call_of(const api_step *step, api_script *script)
{
    for (unsigned attempt = 0, fail_at = 1; attempt < MAX_ATTEMPTS; attempt++) {
        const footprint before = measure();
        start_injecting(fail_at);
        const hiz_status status = step->call(script);
        const bool has_failed = stop_injecting();
        /* If a query cannot create its fence, the library tries again on collecting the ticket. */
        const bool is_put_off =
            has_failed && status == HIZ_OK && strcmp(recorder.failed_call, "glFenceSync") == 0;
        if (is_put_off && step->waits) {
            fail_at++;
            continue;
        }
        if (!has_failed || is_put_off) {
            assert_step_status(step, status, HIZ_OK);
            return attempt;
        }
        assert_failure_reported(step->name, status, hiz_context_message(fixture.context));
        /* The self-test makes the other calls over and over, each with many Vulkan objects. */
        const unsigned stride = fixture.is_vulkan && strcmp(step->name, "self_test") == 0 ? 23 : 1;
        fail_at = same_footprint(before, measure()) ? fail_at + stride : 1;
    }
    fail_msg("%s leaks when it fails", step->name);
    return 0;
}

static void every_failure_is_reported_and_survived(void **state)
{
    (void)state;
    const footprint before = measure();
    use_new_context(0);
    api_script *script = make_api_script();
    unsigned failures = 0;
    for (const api_step *step = api_steps; step->name; step++) {
        failures += fail_each_call_of(step, script);
        if (step->check)
            step->check(script);
    }
    assert_true(failures > 40);
    release_since(0);
    assert_footprint(before);
}

static void a_failed_context_leaves_nothing(void **state)
{
    (void)state;
    const footprint before = measure();
    const hiz_context_desc desc = recorded_context_desc();
    unsigned fail_at = 0, refusals = 0;
    do {
        hiz_context *context = NULL;
        desc.message[0] = '\0';
        start_injecting(++fail_at);
        const hiz_status status = hiz_context_create(&desc, &context);
        /* The context may survive a failure that only costs it an optional extension. */
        if (stop_injecting() && status != HIZ_OK) {
            assert_failure_reported("hiz_context_create", status, desc.message);
            assert_null(context);
            refusals++;
        }
        hiz_context_destroy(context);
        assert_footprint(before);
    } while (recorder.failed_call);
    assert_true(refusals > 0);
}

static void a_failed_resize_leaves_the_pyramid_as_it_was(void **state)
{
    (void)state;
    const box_set *all = make_box_set("VOX");
    hiz_pyramid *pyramid = make_pyramid((hiz_pyramid_desc){
        .width = SCENE_SIZE, .height = SCENE_SIZE, .mipmap = HIZ_MIPMAP_HALF_SIZE});
    rebuild_wall_pyramid(pyramid);
    hiz_pyramid_info before = {.struct_size = sizeof before}, after = before;
    assert_ok(hiz_pyramid_get_info(pyramid, &before));
    unsigned fail_at = 1;
    for (;; fail_at++) {
        start_injecting(fail_at);
        const hiz_status status = hiz_pyramid_resize(pyramid, 100, 50);
        if (!stop_injecting())
            break;
        assert_int_equal(status, HIZ_ERROR_MEMORY);
        assert_ok(hiz_pyramid_get_info(pyramid, &after));
        assert_memory_equal(&before, &after, sizeof after);
        assert_reasons(pyramid, "VOX", .objects = &all->objects);
    }
    assert_true(fail_at > 2);
}

static void a_rebuild_out_of_memory_leaves_everything_visible(void **state)
{
    (void)state;
    const box_set *all = make_box_set("VO");
    hiz_pyramid *pyramid = make_wall_pyramid();
    const hiz_rebuild_desc *desc =
        HIZ_DESC(hiz_rebuild_desc, .world_to_clip = scene_matrix()->m,
                 .source = HIZ_DESC(hiz_depth_source, .kind = HIZ_SOURCE_MEMORY,
                                    .memory = scene_picture().depths));
    start_injecting(1);
    const hiz_status status = hiz_pyramid_rebuild(pyramid, desc);
    assert_true(stop_injecting());
    assert_int_not_equal(status, HIZ_OK);
    assert_reasons(pyramid, "VV", .objects = &all->objects);
    assert_ok(hiz_pyramid_rebuild(pyramid, desc));
    assert_reasons(pyramid, "VO", .objects = &all->objects);
}

/* Runs a two-phase frame, and collects its ticket without a blocking call to libhiz. */
static void run_frame(hiz_pyramid *pyramid, const hiz_rebuild_desc *rebuild,
                      const hiz_query_desc *query)
{
    hiz_outputs without_ticket = *query->outputs;
    without_ticket.readback = NULL;
    hiz_query_desc replay = *query;
    replay.outputs = &without_ticket;
    assert_ok(hiz_history_replay(query->history, &replay));
    assert_ok(hiz_pyramid_rebuild(pyramid, rebuild));
    assert_ok(hiz_query_aabbs(pyramid, query));
    glFinish();
    assert_ok(hiz_readback_poll(query->outputs->readback, HIZ_DESC(hiz_ticket, .count = 0)));
}

/* The library must first copy this, into a texture of its own. */
static const hiz_depth_source *copied_source(const api_script *script)
{
    hiz_depth_source *source = scratch(1, sizeof *source);
    *source =
        *HIZ_DESC(hiz_depth_source, .kind = HIZ_SOURCE_RENDERBUFFER, .name = script->renderbuffer);
    if (fixture.is_vulkan)
        *source =
            *HIZ_DESC(hiz_depth_source, .kind = HIZ_SOURCE_MEMORY, .memory = script->picture.depths,
                      .viewport = {0, 0, SCENE_SIZE, SCENE_SIZE});
    return source;
}

static void assert_warm_frames_are_free(hiz_pyramid_desc shape, const hiz_depth_source *source,
                                        hiz_query_desc query, output_set *out)
{
    shape.width = shape.height = SCENE_SIZE;
    hiz_pyramid *pyramid = make_pyramid(shape);
    const hiz_rebuild_desc *rebuild =
        HIZ_DESC(hiz_rebuild_desc, .source = source, .world_to_clip = scene_matrix()->m);
    out->outputs.readback = make_readback(3);
    query.struct_size = sizeof query;
    query.outputs = &out->outputs;
    query.history = make_history();
    assert_ok(hiz_pyramid_warm_up(pyramid, rebuild, &query));
    assert_output_set_unwritten(out);

    recorder.counts = (recorder_counts){0};
    start_injecting(0);
    for (int frame = 0; frame < 5; frame++)
        run_frame(pyramid, rebuild, &query);
    stop_injecting();
    assert_int_equal(recorder.counts.compiles, 0);
    assert_int_equal(recorder.counts.allocations, 0);
    assert_int_equal(recorder.counts.waits, 0);
    assert_int_equal(read_reasons(out)[out->count - 1], HIZ_REASON_ALREADY_DRAWN);
}

static void after_warm_up_a_frame_neither_compiles_nor_allocates_nor_waits(void **state)
{
    (void)state;
    use_new_context(0);
    const api_script *script = make_api_script();
    const uint32_t count = script->boxes->count;
    assert_warm_frames_are_free(
        (hiz_pyramid_desc){0}, HIZ_DESC(hiz_depth_source, .name = script->texture),
        (hiz_query_desc){.objects = &script->boxes->objects}, script->replayed);
    assert_warm_frames_are_free(
        (hiz_pyramid_desc){.mipmap = HIZ_MIPMAP_FULL_SIZE}, copied_source(script),
        (hiz_query_desc){.hierarchy = make_hierarchy(&script->boxes->objects)}, script->plain);
    assert_warm_frames_are_free(
        (hiz_pyramid_desc){.kind = HIZ_KIND_NBUFFER},
        HIZ_DESC(hiz_depth_source, .kind = HIZ_SOURCE_MEMORY, .memory = script->picture.depths),
        (hiz_query_desc){
            .objects = HIZ_DESC(hiz_objects, .count = count,
                                .bounds = HIZ_DESC(hiz_array, .memory = script->boxes->boxes))},
        script->from_memory);
}

static void after_warm_up_a_towns_frame_neither_compiles_nor_allocates_nor_waits(void **state)
{
    (void)state;
    use_new_context(0);
    const api_script *script = make_api_script();
    hiz_pyramid *pyramid = make_wall_pyramid();
    const hiz_rebuild_desc *rebuild =
        HIZ_DESC(hiz_rebuild_desc, .source = HIZ_DESC(hiz_depth_source, .name = script->texture),
                 .world_to_clip = scene_matrix()->m);
    batch_set *sets[] = {script->subset_batches, script->town_queried, script->town_casters};
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        sets[i]->outputs.readback = make_readback(2);
        const hiz_query_desc *query =
            HIZ_DESC(hiz_query_desc, .objects = &sets[i]->town->objects, .history = make_history(),
                     .outputs = &sets[i]->outputs, .precision = HIZ_PRECISION_COARSE);
        assert_ok(hiz_pyramid_warm_up(pyramid, rebuild, query));
        assert_batch_set_unwritten(sets[i]);

        recorder.counts = (recorder_counts){0};
        start_injecting(0);
        for (int frame = 0; frame < 4; frame++)
            run_frame(pyramid, rebuild, query);
        stop_injecting();
        assert_int_equal(recorder.counts.compiles, 0);
        assert_int_equal(recorder.counts.allocations, 0);
        assert_int_equal(recorder.counts.waits, 0);
        assert_non_null(memchr(read_reasons(sets[i]->whole), HIZ_REASON_ALREADY_DRAWN,
                               WALL_TOWN_INSTANCES * sizeof(uint32_t)));
    }
}

static void after_warm_up_shorter_lists_neither_compile_nor_allocate(void **state)
{
    (void)state;
    use_new_context(0);
    const box_set *all = make_random_box_set(300, 2);
    double(*transforms)[12] = scratch(all->count, sizeof *transforms);
    for (uint32_t i = 0; i < all->count; i++)
        transforms[i][0] = transforms[i][5] = transforms[i][10] = 1;
    hiz_objects objects = *HIZ_DESC(
        hiz_objects, .count = all->count, .bounds = HIZ_DESC(hiz_array, .memory = all->boxes),
        .transforms = HIZ_DESC(hiz_array, .memory = transforms),
        .transform_layout = HIZ_TRANSFORM_3X4_ROW_MAJOR, .flags = HIZ_OBJECTS_DOUBLE_TRANSFORMS);
    const hiz_query_desc *desc = HIZ_DESC(hiz_query_desc, .objects = &objects);
    hiz_pyramid *pyramid = make_wall_pyramid();
    hiz_ticket ticket = {.struct_size = sizeof ticket};
    assert_ok(hiz_pyramid_warm_up(pyramid, NULL, desc));
    assert_int_equal(hiz_query_finish(pyramid, &ticket), HIZ_EMPTY);

    recorder.counts = (recorder_counts){0};
    start_injecting(0);
    for (uint32_t frame = 0; frame < 8; frame++) {
        objects.count = all->count - frame % 4 * 99;
        assert_ok(hiz_query_visible(pyramid, desc, &ticket));
        assert_ticket_holds(&ticket, all->reasons, objects.count, HIZ_RESULT_FLAG);
    }
    stop_injecting();
    assert_int_equal(recorder.counts.compiles, 0);
    assert_int_equal(recorder.counts.allocations, 0);
}

/* The light is at the eye. Before the rebuild, a litmap keeps every caster. */
static void a_litmaps_warm_up_changes_nothing_and_leaves_no_work_for_the_frame(void **state)
{
    (void)state;
    use_new_context(0);
    api_script *script = make_api_script();
    const box casters[] = {{{10, 26, 0.05F}, {14, 30, 0.1F}}, {{50, 26, 0.05F}, {54, 30, 0.1F}}};
    assert_ok(hiz_litmap_create(fixture.context,
                                HIZ_DESC(hiz_litmap_desc, .camera = &gl_conventions,
                                         .light = &gl_conventions, .width = 16, .height = 16),
                                &script->litmap));
    const hiz_litmap_rebuild_desc *rebuild =
        HIZ_DESC(hiz_litmap_rebuild_desc, .camera_matrix = scene_matrix()->m,
                 .light_matrix = scene_matrix()->m, .source = copied_source(script));
    output_set *out = OUTPUT_SET(2, .with = WITH_RESULTS | WITH_TOTALS);
    out->outputs.readback = make_readback(2);
    const hiz_caster_desc *query =
        HIZ_DESC(hiz_caster_desc, .outputs = &out->outputs, .intervals = &script->intervals.array,
                 .objects = HIZ_DESC(hiz_objects, .count = 2,
                                     .bounds = HIZ_DESC(hiz_array, .memory = casters)));
    recorder.counts = (recorder_counts){0};
    assert_ok(hiz_litmap_warm_up(script->litmap, rebuild, query));
    assert_ok(hiz_litmap_warm_up(script->litmap, NULL, NULL));
    assert_true(recorder.counts.compiles > 0);
    assert_int_equal(recorder.counts.dispatches, 0);
    assert_output_set_unwritten(out);
    assert_int_equal(hiz_readback_poll(out->outputs.readback, HIZ_DESC(hiz_ticket, .count = 0)),
                     HIZ_EMPTY);

    recorder.counts = (recorder_counts){0};
    assert_ok(hiz_query_casters(script->litmap, query));
    assert_output_set(out, parse_reasons("VV"));
    assert_ok(hiz_litmap_rebuild(script->litmap, rebuild));
    assert_ok(hiz_query_casters(script->litmap, query));
    assert_output_set(out, parse_reasons("VO"));
    assert_int_equal(recorder.counts.compiles, 0);
    assert_int_equal(recorder.counts.allocations, 0);

    /* A warm-up that is refused, unlike a rebuild, leaves the litmap built. */
    out->outputs.readback = NULL;
    assert_refused(
        hiz_litmap_warm_up(script->litmap, HIZ_DESC(hiz_litmap_rebuild_desc, .padding = -1), NULL),
        HIZ_ERROR_INVALID, "padding");
    assert_refused(
        hiz_litmap_warm_up(script->litmap, NULL, HIZ_DESC(hiz_caster_desc, .margin = -1)),
        HIZ_ERROR_INVALID, "margin");
    assert_int_equal(hiz_litmap_warm_up(NULL, rebuild, query), HIZ_ERROR_INVALID);
    assert_ok(hiz_query_casters(script->litmap, query));
    assert_output_set(out, parse_reasons("VO"));
}

static void warming_up_changes_no_result(void **state)
{
    (void)state;
    const box_set *all = make_box_set("VO");
    hiz_pyramid *pyramid = make_wall_pyramid();
    output_set *out = OUTPUT_SET(2, .with = WITH_ALL);
    out->outputs.readback = make_readback(1);
    const hiz_query_desc *query = HIZ_DESC(hiz_query_desc, .objects = &all->objects,
                                           .outputs = &out->outputs, .history = make_history());
    const hiz_depth_source *source = HIZ_DESC(hiz_depth_source, .kind = HIZ_SOURCE_MEMORY,
                                              .memory = wall_picture(SCENE_SIZE, 32, 64).depths);
    const matrix other = perspective_matrix();
    assert_ok(hiz_pyramid_warm_up(
        pyramid, HIZ_DESC(hiz_rebuild_desc, .source = source, .world_to_clip = other.m), query));
    assert_ok(hiz_pyramid_warm_up(pyramid, NULL, NULL));
    assert_int_equal(hiz_readback_poll(out->outputs.readback, HIZ_DESC(hiz_ticket, .count = 0)),
                     HIZ_EMPTY);
    assert_ok(hiz_query_aabbs(pyramid, query));
    assert_output_set(out, all->reasons);
}

static void ten_thousand_frames_with_resizes_stay_flat(void **state)
{
    (void)state;
    enum { FRAMES = 10000, RESIZE_EVERY = 10, SIZES = 5, CYCLE = RESIZE_EVERY * SIZES };
    box_set *all = make_box_set("VOXVOXVV");
    const api_script *script = make_api_script();
    hiz_pyramid *pyramid = make_wall_pyramid();
    hiz_depth_source source = {.struct_size = sizeof source, .name = script->texture};
    const hiz_rebuild_desc *rebuild =
        HIZ_DESC(hiz_rebuild_desc, .source = &source, .world_to_clip = scene_matrix()->m);
    const hiz_query_desc *query =
        HIZ_DESC(hiz_query_desc, .objects = &all->objects, .history = make_history(),
                 .precision = HIZ_PRECISION_FAST,
                 .outputs = HIZ_DESC(hiz_outputs, .results = &script->plain->results.array,
                                     .readback = make_readback(2)));
    footprint settled = {0};
    for (uint32_t frame = 1; frame <= FRAMES; frame++) {
        const uint32_t size = frame / RESIZE_EVERY % SIZES;
        source.viewport[2] = 3 + size;
        source.viewport[3] = 9 - size;
        all->objects.count = all->count - size;
        assert_ok(hiz_pyramid_resize(pyramid, source.viewport[2], source.viewport[3]));
        run_frame(pyramid, rebuild, query);
        if (frame == 2 * CYCLE)
            settled = measure();
        else if (frame > 2 * CYCLE && frame % CYCLE == 0)
            assert_footprint(settled);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_failure_is_reported_and_survived),
        TEST(a_failed_context_leaves_nothing),
        TEST(a_failed_resize_leaves_the_pyramid_as_it_was),
        TEST(a_rebuild_out_of_memory_leaves_everything_visible),
        TEST(after_warm_up_a_frame_neither_compiles_nor_allocates_nor_waits),
        TEST(after_warm_up_a_towns_frame_neither_compiles_nor_allocates_nor_waits),
        TEST(after_warm_up_shorter_lists_neither_compile_nor_allocate),
        TEST(a_litmaps_warm_up_changes_nothing_and_leaves_no_work_for_the_frame),
        TEST(warming_up_changes_no_result),
        TEST(ten_thousand_frames_with_resizes_stay_flat),
    };
    return RUN_RECORDED_TESTS(tests);
}
