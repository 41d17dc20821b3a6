/* A recording that the host throws away spoils no later frame. */
#define CALLS_LIBRARY_DIRECTLY
#include "tests/support/vulkan/frames.h"

/* The larger size has a mip tail, which each rebuild clears for the next. */
enum { SMALL = 130, LARGE = 260, FEW = 40, MANY = 3000 };
/* What happens at the start of each frame of a life. */
enum { CREATION, RESIZE = 2, INVALIDATION = 4, GROWTH = 6, NEW_HIERARCHY = 8, FRAMES = 11 };

typedef struct {
    const hiz_depth_source *walls[2];
    char letters[MANY + 1];
    hiz_objects objects;
    hiz_pyramid *pyramid;
    hiz_history *history;
    hiz_hierarchy *hierarchy;
    hiz_readback *readback;
    struct {
        vulkan_buffer replayed, queried;
        uint32_t count;
        bool is_discarded;
    } frames[FRAMES];
} life;

static void destroy_hierarchy(void *owner)
{
    hiz_hierarchy_destroy(((life *)owner)->hierarchy);
}

static void change_handles(life *l, int frame)
{
    if (frame == CREATION) {
        l->pyramid = make_pyramid((hiz_pyramid_desc){.width = SMALL, .height = SMALL});
        l->history = make_history();
        l->readback = make_readback(FRAMES);
        release_later(destroy_hierarchy, l);
    }
    if (frame == RESIZE)
        assert_ok(hiz_pyramid_resize(l->pyramid, LARGE, LARGE));
    if (frame == INVALIDATION)
        assert_ok(hiz_pyramid_invalidate(l->pyramid));
    if (frame == CREATION || frame == NEW_HIERARCHY) {
        hiz_hierarchy_destroy(l->hierarchy);
        assert_ok(hiz_hierarchy_create(
            fixture.context, objects_for(frame == CREATION ? "VOO" : "OOVV"), &l->hierarchy));
    }
    l->objects.count = frame < GROWTH ? FEW : MANY;
}

static void record_two_phases(life *l, int frame)
{
    l->frames[frame].count = l->objects.count;
    l->frames[frame].replayed = make_mapped_buffer(NULL, MANY * sizeof(uint32_t));
    l->frames[frame].queried = make_mapped_buffer(NULL, MANY * sizeof(uint32_t));
    hiz_outputs *outputs = HIZ_DESC(hiz_outputs, .results = &l->frames[frame].replayed.array);
    const hiz_query_desc *desc =
        HIZ_DESC(hiz_query_desc, .objects = &l->objects, .history = l->history,
                 .precision = HIZ_PRECISION_FAST, .outputs = outputs);
    assert_ok(hiz_history_replay(l->history, desc));
    assert_ok(rebuild_scene(l->pyramid, l->walls[frame >= RESIZE]));
    outputs->results = &l->frames[frame].queried.array;
    outputs->readback = l->readback;
    assert_ok(hiz_query_aabbs(l->pyramid, desc));
}

/* Whether a change's own frame was thrown away or not, no older depth may be used after it. */
static void record_frame(life *l, int frame)
{
    begin_frame();
    change_handles(l, frame);
    for (int change = CREATION; change <= INVALIDATION; change += 2)
        if (frame == change || (frame == change + 1 && l->frames[change].is_discarded))
            record_query(l->pyramid, "VO", "VV");
    record_two_phases(l, frame);
    assert_ok(hiz_query_aabbs(
        l->pyramid,
        HIZ_DESC(hiz_query_desc, .hierarchy = l->hierarchy, .precision = HIZ_PRECISION_FAST,
                 .outputs = expect_reasons(frame < NEW_HIERARCHY ? "VOO" : "OOVV"))));
}

/* Returns how many objects the replay handed out. */
static uint32_t check_frame(const life *l, int frame)
{
    hiz_ticket ticket = {.struct_size = sizeof ticket};
    assert_ok(hiz_readback_poll(l->readback, &ticket));
    assert_int_equal(ticket.count, l->frames[frame].count);
    if (l->frames[frame].is_discarded) {
        assert_int_equal(ticket.visible_count, ticket.count);
        return 0;
    }
    const uint32_t *replayed = l->frames[frame].replayed.mapping;
    const uint32_t *queried = l->frames[frame].queried.mapping;
    uint32_t handed_out = 0;
    for (uint32_t i = 0; i < ticket.count; i++) {
        assert_int_equal(replayed[i] + queried[i], l->letters[i] == 'V');
        assert_int_equal(ticket.results[i], queried[i]);
        handed_out += replayed[i];
    }
    return handed_out;
}

static void live(life *l, uint32_t discarded, uint32_t in_flight)
{
    const size_t mark = release_mark();
    l->hierarchy = NULL;
    for (int frame = 0; frame < FRAMES; frame++) {
        l->frames[frame].is_discarded = discarded >> frame & 1;
        record_frame(l, frame);
        if (l->frames[frame].is_discarded)
            discard_frame();
        else
            end_frame();
        finish_all_frames_but(in_flight);
    }
    finish_all_frames_but(0);
    uint32_t handed_out = 0;
    for (int frame = 0; frame < FRAMES; frame++)
        handed_out += check_frame(l, frame);
    assert_true(handed_out > 0);
    release_since(mark);
}

static void live_with_each_discard(uint32_t in_flight)
{
    start_host(&vulkan.graphics, NULL);
    life *l = scratch(1, sizeof *l);
    l->walls[0] = make_wall_source(SMALL, 0, 32);
    l->walls[1] = make_wall_source(LARGE, 0, 32);
    for (int i = 0; i < MANY; i++)
        l->letters[i] = "VOO"[i % 3];
    l->objects = *objects_for(l->letters);
    for (int first = 0; first < FRAMES; first++)
        for (int length = 1; length <= 3; length += 2)
            live(l, ((1U << length) - 1) << first, in_flight);
}

static void any_frames_of_a_life_may_be_thrown_away(void **state)
{
    (void)state;
    live_with_each_discard(0);
}

static void they_may_also_be_while_others_are_in_flight(void **state)
{
    (void)state;
    live_with_each_discard(2);
}

/* A hierarchy's queue wraps after 1,024 traversals, which is in a discarded frame for one of the
 * two orders. A queue that was not reset would be read past its entries, so the wall moves. */
static void the_wrap_of_a_hierarchys_queue_may_be_thrown_away(void **state)
{
    (void)state;
    enum { QUERIES = 100, PAIRS = 7, OBJECTS = 96 };
    start_host(&vulkan.graphics, NULL);
    const hiz_depth_source *walls[] = {make_wall_source(SCENE_SIZE, 0, 32),
                                       make_wall_source(SCENE_SIZE, 32, 64)};
    hiz_pyramid *pyramid =
        make_pyramid((hiz_pyramid_desc){.width = SCENE_SIZE, .height = SCENE_SIZE});
    char letters[2][OBJECTS + 1] = {0};
    for (int i = 0; i < 2 * OBJECTS; i++)
        letters[i / OBJECTS][i % OBJECTS] = "VO"[(i + i / OBJECTS) % 2];
    for (int order = 0; order < 2; order++) {
        life *owner = scratch(1, sizeof *owner);
        assert_ok(
            hiz_hierarchy_create(fixture.context, objects_for(letters[0]), &owner->hierarchy));
        release_later(destroy_hierarchy, owner);
        for (int frame = 0; frame < 2 * PAIRS; frame++) {
            const size_t mark = release_mark();
            begin_frame();
            assert_ok(rebuild_scene(pyramid, walls[frame / 2 % 2]));
            for (int i = 0; i < QUERIES; i++)
                assert_ok(hiz_query_aabbs(
                    pyramid, HIZ_DESC(hiz_query_desc, .hierarchy = owner->hierarchy,
                                      .precision = HIZ_PRECISION_FAST,
                                      .outputs = expect_reasons(letters[frame / 2 % 2]))));
            if (frame % 2 == order)
                discard_frame();
            else
                end_frame();
            finish_all_frames_but(0);
            release_since(mark);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(any_frames_of_a_life_may_be_thrown_away),
        TEST(they_may_also_be_while_others_are_in_flight),
        TEST(the_wrap_of_a_hierarchys_queue_may_be_thrown_away),
    };
    return RUN_VULKAN_TESTS(tests);
}
