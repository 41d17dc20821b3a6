/* Joining the host's device: its queues, its cache and its callbacks. The recorder fails any test
 * in which libhiz submits, waits, or changes the layout of the host's image. */
#define CALLS_LIBRARY_DIRECTLY
#include "tests/support/api_script.h"
#include "tests/support/recorded_context.h"
#include "tests/support/vulkan/frames.h"

/* Makes every public call through the bridge, on a new context. */
static void run_api_script(void)
{
    const size_t mark = release_mark();
    use_new_context(0);
    api_script *script = make_api_script();
    for (const api_step *step = api_steps; step->name; step++) {
        recorder.counts.waits = 0;
        assert_step_status(step, step->call(script), HIZ_OK);
        const bool downloads =
            strcmp(step->name, "create_hierarchy") == 0 || strcmp(step->name, "query_visible") == 0;
        assert_int_equal(recorder.counts.waits > 0, step->waits || downloads);
        if (step->check)
            step->check(script);
    }
    release_since(mark);
}

static long live_blocks, all_blocks;

/* A block's size and the start of its memory lie before it. */
static void *allocate(void *user, size_t size, size_t alignment, VkSystemAllocationScope scope)
{
    (void)user, (void)scope;
    const size_t step = alignment > 16 ? alignment : 16;
    char *memory = malloc(size + 2 * step);
    if (!memory)
        return NULL;
    const size_t header = 2 * step - (uintptr_t)memory % step;
    memcpy(memory + header - 16, (size_t[]){size, header}, 2 * sizeof(size_t));
    __atomic_add_fetch(&live_blocks, 1, __ATOMIC_RELAXED);
    __atomic_add_fetch(&all_blocks, 1, __ATOMIC_RELAXED);
    return memory + header;
}

static const size_t *header_of(const void *block)
{
    return (const size_t *)((const char *)block - 16);
}

static void release(void *user, void *block)
{
    (void)user;
    if (!block)
        return;
    __atomic_sub_fetch(&live_blocks, 1, __ATOMIC_RELAXED);
    free((char *)block - header_of(block)[1]);
}

static void *reallocate(void *user, void *old, size_t size, size_t alignment,
                        VkSystemAllocationScope scope)
{
    void *block = size ? allocate(user, size, alignment, scope) : NULL;
    if (block && old)
        memcpy(block, old, size < *header_of(old) ? size : *header_of(old));
    if (block || !size)
        release(user, old);
    return block;
}

static void forget_cache_and_callbacks(void *cache)
{
    vk.DestroyPipelineCache(vulkan.device, cache, NULL);
    vulkan_recorder.pipeline_cache = VK_NULL_HANDLE;
    vulkan_recorder.allocator = NULL;
}

/* The recorder checks that each call to the driver passes these two. */
static void the_hosts_cache_and_callbacks_serve_every_call(void **state)
{
    (void)state;
    static const VkAllocationCallbacks callbacks = {&live_blocks, allocate, reallocate,
                                                    .pfnFree = release};
    const VkPipelineCacheCreateInfo empty = {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO};
    assert_vk(vk.CreatePipelineCache(vulkan.device, &empty, NULL, &bridge_desc.pipeline_cache));
    release_later(forget_cache_and_callbacks, bridge_desc.pipeline_cache);
    vulkan_recorder.pipeline_cache = bridge_desc.pipeline_cache;
    vulkan_recorder.allocator = bridge_desc.allocator = &callbacks;
    run_api_script();
    /* A driver may keep what it has compiled in the cache. */
    release_since(0);
    assert_true(all_blocks > 0);
    assert_int_equal(live_blocks, 0);
}

static void every_call_suits_a_family_without_graphics(void **state)
{
    (void)state;
    set_quirks((recorder_quirks){.hidden_queue_flags = VK_QUEUE_GRAPHICS_BIT});
    run_api_script();
}

static void outputs_are_ready_as_predicates_of_conditional_rendering(void **state)
{
    (void)state;
    set_quirks((recorder_quirks){.has_predicates = true});
    run_api_script();
}

static void a_compute_only_queue_culls(void **state)
{
    (void)state;
    const bool is_real = vulkan.compute_only.handle;
    printf("the compute-only queue is %s\n", is_real ? "real" : "the one with graphics, disguised");
    set_quirks((recorder_quirks){.hidden_queue_flags = VK_QUEUE_GRAPHICS_BIT});
    start_host(is_real ? &vulkan.compute_only : &vulkan.graphics, flush_frame);
    hiz_pyramid *pyramid = make_pyramid(
        (hiz_pyramid_desc){.width = 130, .height = 130, .mipmap = HIZ_MIPMAP_FULL_SIZE});
    begin_frame();
    assert_ok(rebuild_scene(pyramid, make_wall_source(130, 0, 32)));
    record_query(pyramid, "VOX", "VOX");
    assert_ok(rebuild_scene(pyramid, HIZ_DESC(hiz_depth_source, .kind = HIZ_SOURCE_MEMORY,
                                              .memory = wall_picture(130, 32, 64).depths)));
    record_query(pyramid, "VOX", "OVX");
    assert_ok(hiz_context_self_test(fixture.context));
    run_frame();
}

static void creation_and_warm_ups_need_no_recording(void **state)
{
    (void)state;
    start_host(&vulkan.graphics, NULL);
    const unsigned commands = vulkan_recorder.commands;
    const hiz_depth_source *wall = make_wall_source(SCENE_SIZE, 0, 32);
    const vulkan_buffer results = make_mapped_buffer(NULL, 3 * sizeof(uint32_t));
    hiz_pyramid *pyramid = make_pyramid((hiz_pyramid_desc){.width = 9, .height = 7});
    hiz_query_desc *query =
        HIZ_DESC(hiz_query_desc, .objects = objects_for("VOX"), .history = make_history(),
                 .precision = HIZ_PRECISION_FAST,
                 .outputs = HIZ_DESC(hiz_outputs, .result_format = HIZ_RESULT_REASON,
                                     .results = &results.array));
    assert_ok(hiz_pyramid_resize(pyramid, SCENE_SIZE, SCENE_SIZE));
    assert_ok(hiz_pyramid_invalidate(pyramid));
    assert_ok(hiz_pyramid_warm_up(
        pyramid, HIZ_DESC(hiz_rebuild_desc, .source = wall, .world_to_clip = scene_matrix()->m),
        query));
    assert_int_equal(vulkan_recorder.commands, commands);

    recorder.counts = (recorder_counts){0};
    begin_frame();
    query->outputs = expect_reasons("---");
    assert_ok(hiz_history_replay(query->history, query));
    assert_ok(rebuild_scene(pyramid, wall));
    query->outputs = expect_reasons("VOX");
    assert_ok(hiz_query_aabbs(pyramid, query));
    run_frame();
    assert_int_equal(recorder.counts.compiles, 0);
    assert_int_equal(recorder.counts.allocations, 0);
}

/* Each set-up must come before the first use, whichever command buffer that is in. */
static void a_serial_may_span_several_command_buffers(void **state)
{
    (void)state;
    start_host(&vulkan.graphics, NULL);
    hiz_pyramid *pyramid =
        make_pyramid((hiz_pyramid_desc){.width = SCENE_SIZE, .height = SCENE_SIZE});
    recording first = start_recording(&vulkan.graphics);
    assert_ok(hiz_vulkan_begin(fixture.context, first.commands, frame_serial() + 1));
    assert_ok(rebuild_scene(pyramid, make_wall_source(SCENE_SIZE, 0, 32)));
    assert_ok(hiz_vulkan_end(fixture.context));
    begin_frame();
    record_query(pyramid, "VO", "VO");
    submit_recording(&first);
    run_frame();
    free_recording(&first);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_hosts_cache_and_callbacks_serve_every_call),
        TEST(every_call_suits_a_family_without_graphics),
        TEST(outputs_are_ready_as_predicates_of_conditional_rendering),
        TEST(a_compute_only_queue_culls),
        TEST(creation_and_warm_ups_need_no_recording),
        TEST(a_serial_may_span_several_command_buffers),
    };
    return RUN_VULKAN_TESTS(tests);
}
