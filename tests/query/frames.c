/* Two-phase frames with a single output, which the replay and the test write themselves. */
#include "tests/support/output_set.h"
#include "tests/support/recorded_context.h"

enum { BLOCKS_TO_FUSE = 9 };

static hiz_query_desc frame_desc(const box_set *all, hiz_history *history, const output_set *out)
{
    return *HIZ_DESC(hiz_query_desc, .precision = out->options.precision, .objects = &all->objects,
                     .history = history, .outputs = &out->outputs);
}

static void a_warmed_up_frame_takes_three_dispatches_and_nothing_else(void **state)
{
    (void)state;
    use_new_context(0);
    hiz_pyramid *pyramid = make_wall_pyramid();
    const box_set *all = make_random_box_set(3000, 1);
    const GLuint depth =
        make_depth_texture(GL_R32F, SCENE_SIZE, SCENE_SIZE, scene_picture().depths);
    const hiz_rebuild_desc *rebuild =
        HIZ_DESC(hiz_rebuild_desc, .source = HIZ_DESC(hiz_depth_source, .name = depth),
                 .world_to_clip = scene_matrix()->m);
    for (uint32_t precision = HIZ_PRECISION_FAST; precision <= HIZ_PRECISION_TIGHT; precision++) {
        const output_set *out = OUTPUT_SET(all->count, .with = WITH_DRAWS, .precision = precision);
        const hiz_query_desc desc = frame_desc(all, make_history(), out);
        assert_ok(hiz_pyramid_warm_up(pyramid, rebuild, &desc));
        recorder.counts = (recorder_counts){0};
        assert_ok(hiz_history_replay(desc.history, &desc));
        assert_ok(hiz_pyramid_rebuild(pyramid, rebuild));
        assert_ok(hiz_query_aabbs(pyramid, &desc));
        assert_int_equal(recorder.counts.compiles + recorder.counts.allocations, 0);
        if (fixture.capabilities.max_storage_blocks >= BLOCKS_TO_FUSE)
            assert_int_equal(recorder.counts.dispatches, 3);
        assert_output_set(out, all->reasons);
    }
}

/* Runs a phase into a new index list, and adds one to `times` for each object in it. */
static uint32_t count_handed_out(hiz_pyramid *pyramid, hiz_history *history, const box_set *all,
                                 output_set_options options, uint32_t *times)
{
    const output_set *out = make_output_set(all->count, options);
    const hiz_query_desc desc = frame_desc(all, history, out);
    assert_ok(pyramid ? hiz_query_aabbs(pyramid, &desc) : hiz_history_replay(history, &desc));
    const uint32_t length = *read_guarded(&out->index_count), *list = read_guarded(&out->indices);
    for (uint32_t slot = 0; slot < length; slot++)
        times[list[slot]]++;
    return length;
}

static void each_visible_object_is_listed_once_even_if_the_replay_overflows(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    hiz_history *history = make_history();
    rng r = {4};
    for (uint32_t frame = 0; frame < 12; frame++) {
        const box_set *all = make_random_box_set(2000 + random_below(&r, 3000), frame / 2);
        const output_set_options late = {.with = WITH_INDICES,
                                         .precision =
                                             frame % 3 ? HIZ_PRECISION_FAST : HIZ_PRECISION_TIGHT};
        const output_set_options early = {.with = WITH_INDICES,
                                          .capacity = frame % 4 == 3 ? 99 : 0};
        uint32_t *times = scratch(all->count, sizeof *times);
        const uint32_t replayed = count_handed_out(NULL, history, all, early, times);
        assert_in_range(replayed, frame ? 99 : 0, early.capacity ? early.capacity : all->count - 1);
        count_handed_out(pyramid, history, all, late, times);
        for (uint32_t i = 0; i < all->count; i++)
            assert_in_range(times[i], all->reasons[i] == HIZ_REASON_VISIBLE, 1);
    }
}

static void commands_of_any_length_are_replayed(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    const box_set *all = make_random_box_set(2500, 3);
    const uint32_t lengths[] = {4, 5, 6, 64};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        const output_set_options options = {
            .with = WITH_DRAWS, .command_words = lengths[i], .gap = 1};
        const output_set *late = make_output_set(all->count, options);
        const output_set *early = make_output_set(all->count, options);
        hiz_query_desc desc = frame_desc(all, make_history(), late);
        assert_ok(hiz_query_aabbs(pyramid, &desc));
        assert_output_set(late, all->reasons);
        desc.outputs = &early->outputs;
        assert_ok(hiz_history_replay(desc.history, &desc));
        assert_output_set(early, all->reasons);
    }
}

static void a_query_hands_out_all_that_a_dropped_replay_did_not(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    const box_set *all = make_random_box_set(2500, 5);
    const output_set *early = OUTPUT_SET(all->count, .with = WITH_INDICES);
    hiz_query_desc desc = frame_desc(all, make_history(), early);
    for (int frame = 0; frame < 2; frame++) {
        assert_ok(hiz_history_replay(desc.history, &desc));
        assert_ok(hiz_query_aabbs(pyramid, &desc));
    }
    assert_int_equal(*read_guarded(&early->index_count), 0);
    set_quirks((recorder_quirks){.drops_dispatches = true});
    assert_ok(hiz_history_replay(desc.history, &desc));
    recorder.quirks.drops_dispatches = false;
    const output_set *late = OUTPUT_SET(all->count, .with = WITH_INDICES);
    desc.outputs = &late->outputs;
    assert_ok(hiz_query_aabbs(pyramid, &desc));
    assert_output_set(late, all->reasons);
}

/* Past about 500,000 objects, the cursor has no bits left in which to count the workgroups. */
static void long_lists_get_their_count_on_either_side_of_the_cursors_limit(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    for (uint32_t count = (1 << 19) - 1; count <= (1 << 19) + 1; count++) {
        const size_t mark = release_mark();
        const box_set *all = make_random_box_set(count, 6);
        const output_set *out =
            OUTPUT_SET(count, .with = WITH_INDICES, .precision = HIZ_PRECISION_FAST);
        assert_ok(query_into(pyramid, &all->objects, out));
        assert_output_set(out, all->reasons);
        release_since(mark);
    }
}

/* On a GPU, the objects of a short array are spread far more thinly than on llvmpipe. */
static void a_gpus_shares_of_the_objects_give_the_same_lists(void **state)
{
    (void)state;
    enum { MOST = 20001 };
    rng r = {8};
    const image walls = random_walls(&r, SCENE_SIZE, SCENE_SIZE);
    const box *boxes = random_boxes(&r, MOST);
    hiz_pyramid *pyramid = make_wall_pyramid();
    rebuild_from_image(pyramid, walls, scene_matrix());
    const uint32_t *reasons =
        query_boxes(pyramid, (hiz_query_desc){0}, boxes, MOST, HIZ_RESULT_REASON);

    set_quirks((recorder_quirks){.poses_as_hardware = true});
    use_new_context(0);
    pyramid = make_wall_pyramid();
    rebuild_from_image(pyramid, walls, scene_matrix());
    for (uint32_t count = MOST; count > 100; count /= 10) {
        const output_set *out = OUTPUT_SET(count, .with = WITH_DRAWS);
        const hiz_array *bounds = HIZ_DESC(hiz_array, .memory = boxes);
        assert_ok(
            query_into(pyramid, HIZ_DESC(hiz_objects, .count = count, .bounds = bounds), out));
        assert_output_set(out, reasons);
        if (out->draw_list.count)
            assert_in_range(*read_guarded(&out->draw_count), count / 20, count * 3 / 4);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_warmed_up_frame_takes_three_dispatches_and_nothing_else),
        TEST(each_visible_object_is_listed_once_even_if_the_replay_overflows),
        TEST(commands_of_any_length_are_replayed),
        TEST(a_query_hands_out_all_that_a_dropped_replay_did_not),
        TEST(long_lists_get_their_count_on_either_side_of_the_cursors_limit),
        TEST(a_gpus_shares_of_the_objects_give_the_same_lists),
    };
    return RUN_RECORDED_TESTS(tests);
}
