/* Frames in flight. The host has given no flush, so nothing can wait. */
#define CALLS_LIBRARY_DIRECTLY
#include "tests/support/vulkan/frames.h"

enum { IN_FLIGHT = 3, CYCLE = 12, SETTLING_CYCLES = 5, CYCLES = 9, MOST_OBJECTS = 9000 };

typedef struct {
    hiz_pyramid *pyramid;
    hiz_readback *readback;
    const hiz_depth_source *walls[2];
    const char *letters[CYCLE];
    const hiz_objects *objects[CYCLE];
    uint64_t collected;
} walk;

/* Odd frames have the wall on the other side, which swaps the visible and the occluded. */
static const char *seen_in(uint64_t frame, const char *letters)
{
    char *seen = scratch(strlen(letters) + 1, 1);
    for (size_t i = 0; letters[i]; i++)
        seen[i] = frame % 2 == 0 || letters[i] == 'X' ? letters[i] : letters[i] == 'V' ? 'O' : 'V';
    return seen;
}

static walk start_walk(void)
{
    start_host(&vulkan.graphics, NULL);
    walk w = {make_pyramid((hiz_pyramid_desc){.width = SCENE_SIZE, .height = SCENE_SIZE}),
              make_readback(IN_FLIGHT + 1),
              .walls = {make_wall_source(SCENE_SIZE, 0, 32), make_wall_source(130, 32, 64)}};
    rng r = {1};
    for (int i = 0; i < CYCLE; i++) {
        const uint32_t count = 1 + random_below(&r, MOST_OBJECTS);
        char *letters = scratch(count + 1, 1);
        for (uint32_t at = 0; at < count; at++)
            letters[at] = "VOX"[random_below(&r, 3)];
        w.objects[i] = objects_for(letters);
        w.letters[i] = seen_in(i, letters);
    }
    return w;
}

/* Every frame resizes, uploads other objects, and takes more descriptor sets than a pool's third.
 */
static void record_frame(walk *w)
{
    enum { REBUILDS = 50 };
    begin_frame();
    const uint64_t frame = frame_serial();
    const hiz_depth_source *wall = w->walls[frame % 2];
    assert_ok(hiz_pyramid_resize(w->pyramid, wall->vulkan_width, wall->vulkan_height));
    for (int i = 0; i < REBUILDS; i++)
        assert_ok(rebuild_scene(w->pyramid, wall));
    hiz_outputs outputs = *expect_reasons(w->letters[frame % CYCLE]);
    outputs.readback = w->readback;
    outputs.tag = frame;
    assert_ok(hiz_query_aabbs(w->pyramid,
                              HIZ_DESC(hiz_query_desc, .objects = w->objects[frame % CYCLE],
                                       .precision = HIZ_PRECISION_FAST, .outputs = &outputs)));
    end_frame();
}

static void collect_tickets(walk *w, uint32_t in_flight)
{
    hiz_ticket ticket = {.struct_size = sizeof ticket};
    finish_all_frames_but(in_flight);
    while (w->collected + in_flight < frame_serial()) {
        assert_ok(hiz_readback_poll(w->readback, &ticket));
        const char *letters = w->letters[++w->collected % CYCLE];
        assert_int_equal(ticket.tag, w->collected);
        assert_int_equal(ticket.count, strlen(letters));
        assert_memory_equal(ticket.results, parse_reasons(letters), 4 * strlen(letters));
    }
    assert_int_equal(hiz_readback_wait(w->readback, 1000, &ticket),
                     in_flight ? HIZ_PENDING : HIZ_EMPTY);
}

static void take_walk(bool submits_at_once)
{
    const recorder_holdings before = recorder_held();
    const unsigned allocations_before = vulkan_recorder.device_allocations;
    walk w = start_walk();
    unsigned most_objects = 0, allocations = 0;
    for (int frame = 0; frame < CYCLES * CYCLE; frame++) {
        record_frame(&w);
        if (submits_at_once)
            submit_frames();
        collect_tickets(&w, IN_FLIGHT);
        if (frame < SETTLING_CYCLES * CYCLE) {
            const unsigned objects = recorder_held().objects;
            most_objects = objects > most_objects ? objects : most_objects;
            allocations = vulkan_recorder.device_allocations;
        }
        /* A set-up's staging buffer goes a little sooner or later, as the GPU is fast or slow. */
        assert_in_range(recorder_held().objects, 0, most_objects + 1);
        assert_int_equal(vulkan_recorder.device_allocations, allocations);
    }
    assert_in_range(allocations - allocations_before, 1, 6);
    assert_in_range(recorder_held().buffer_bytes - before.buffer_bytes, 1, 48 << 20);
    collect_tickets(&w, 0);
}

static void frames_that_are_held_back_keep_their_data(void **state)
{
    (void)state;
    take_walk(false);
}

static void frames_that_overlap_on_the_gpu_keep_their_data(void **state)
{
    (void)state;
    take_walk(true);
}

/* The second set of handles would get the memory of the first, if that were freed too soon. */
static void handles_may_be_destroyed_while_their_frames_are_in_flight(void **state)
{
    (void)state;
    start_host(&vulkan.graphics, NULL);
    const char *const letters[] = {"VOOV", "OVVO", "OOOV"};
    const hiz_depth_source *wall = make_wall_source(SCENE_SIZE, 0, 32);
    unsigned held = 0;
    for (int frame = 0; frame < 4 * IN_FLIGHT; frame++) {
        hiz_pyramid *pyramid = NULL;
        hiz_hierarchy *hierarchy = NULL;
        hiz_history *history = NULL;
        begin_frame();
        assert_ok(hiz_pyramid_create(fixture.context,
                                     HIZ_DESC(hiz_pyramid_desc, .conventions = &gl_conventions,
                                              .width = SCENE_SIZE, .height = SCENE_SIZE),
                                     &pyramid));
        assert_ok(
            hiz_hierarchy_create(fixture.context, objects_for(letters[frame % 3]), &hierarchy));
        assert_ok(hiz_history_create(fixture.context, &history));
        assert_ok(rebuild_scene(pyramid, wall));
        assert_ok(
            hiz_query_aabbs(pyramid, HIZ_DESC(hiz_query_desc, .hierarchy = hierarchy,
                                              .history = history, .precision = HIZ_PRECISION_FAST,
                                              .outputs = expect_reasons(letters[frame % 3]))));
        const unsigned alive = recorder_held().objects;
        hiz_pyramid_destroy(pyramid);
        hiz_hierarchy_destroy(hierarchy);
        hiz_history_destroy(history);
        assert_int_equal(recorder_held().objects, alive);
        end_frame();
        if (frame % IN_FLIGHT < IN_FLIGHT - 1)
            continue;
        finish_all_frames_but(0);
        held = held ? held : recorder_held().objects;
        assert_int_equal(recorder_held().objects, held);
        assert_true(held < alive);
    }
}

static void depth_lasts_between_frames_once_one_has_run(void **state)
{
    (void)state;
    start_host(&vulkan.graphics, NULL);
    hiz_pyramid *pyramid =
        make_pyramid((hiz_pyramid_desc){.width = SCENE_SIZE, .height = SCENE_SIZE});
    begin_frame();
    assert_ok(rebuild_scene(pyramid, make_wall_source(SCENE_SIZE, 0, 32)));
    run_frame();
    for (int frame = 0; frame < IN_FLIGHT; frame++) {
        begin_frame();
        record_query(pyramid, "VO", "VO");
        end_frame();
    }
    finish_all_frames_but(0);
}

static void a_start_takes_the_place_of_those_in_flight(void **state)
{
    (void)state;
    start_host(&vulkan.graphics, NULL);
    const hiz_depth_source *wall = make_wall_source(SCENE_SIZE, 0, 32);
    hiz_pyramid *pyramid =
        make_pyramid((hiz_pyramid_desc){.width = SCENE_SIZE, .height = SCENE_SIZE});
    for (int frame = 0; frame <= IN_FLIGHT; frame++) {
        begin_frame();
        assert_ok(rebuild_scene(pyramid, wall));
        assert_ok(hiz_query_start(
            pyramid, HIZ_DESC(hiz_query_desc, .precision = HIZ_PRECISION_FAST,
                              .objects = objects_for(frame < IN_FLIGHT ? "VVO" : "OVO"))));
        end_frame();
    }
    finish_all_frames_but(0);
    hiz_ticket ticket = {.struct_size = sizeof ticket};
    assert_ok(hiz_query_finish(pyramid, &ticket));
    assert_memory_equal(ticket.results, WORDS(0, 1, 0), 3 * sizeof(uint32_t));
    assert_int_equal(hiz_query_finish(pyramid, &ticket), HIZ_EMPTY);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(frames_that_are_held_back_keep_their_data),
        TEST(frames_that_overlap_on_the_gpu_keep_their_data),
        TEST(handles_may_be_destroyed_while_their_frames_are_in_flight),
        TEST(depth_lasts_between_frames_once_one_has_run),
        TEST(a_start_takes_the_place_of_those_in_flight),
    };
    return RUN_VULKAN_TESTS(tests);
}
