/* Two-phase culling: no object is handed out twice, and none is missed. */
#include "tests/support/output_set.h"

static void assert_replay(hiz_history *history, const hiz_objects *objects, const char *letters)
{
    const output_set *out = OUTPUT_SET(objects->count, .ordered = true);
    assert_ok(hiz_history_replay(
        history, HIZ_DESC(hiz_query_desc, .objects = objects, .outputs = &out->outputs)));
    assert_output_set(out, parse_reasons(letters));
}

/* `now` places the objects. `early` is the expected result of the replay, and `late` that of the
 * query after it. */
static void assert_frame(hiz_pyramid *pyramid, hiz_history *history, const char *now,
                         const char *early, const char *late)
{
    const box_set *all = make_box_set(now);
    assert_replay(history, &all->objects, early);
    const output_set *out = OUTPUT_SET(all->count, .ordered = true);
    assert_ok(hiz_query_aabbs(pyramid, HIZ_DESC(hiz_query_desc, .objects = &all->objects,
                                                .history = history, .outputs = &out->outputs)));
    assert_output_set(out, parse_reasons(late));
}

static void what_was_visible_is_replayed_and_not_handed_out_again(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    hiz_history *history = make_history();
    assert_frame(pyramid, history, "VVOOX", "-----", "VVOOX");
    assert_frame(pyramid, history, "VOVOX", "VV---", "DOVOX");
    assert_frame(pyramid, history, "VVXOV", "V-V--", "DVXOV");
    assert_frame(pyramid, history, "VVXOV", "VV--V", "DDXOD");
}

static void a_frame_without_a_replay_hands_out_everything_visible(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    hiz_history *history = make_history();
    assert_frame(pyramid, history, "VO", "--", "VO");
    assert_reasons(pyramid, "VV", .objects = &make_box_set("VV")->objects, .history = history);
    assert_frame(pyramid, history, "VO", "VV", "DO");
}

static void an_object_drawn_already_is_no_flag(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    const hiz_query_desc desc = {.objects = &make_box_set("VVO")->objects,
                                 .history = make_history()};
    for (uint32_t format = HIZ_RESULT_FLAG; format <= HIZ_RESULT_VIEW_BITS; format += 2) {
        assert_reasons(pyramid, "VOO", .objects = &make_box_set("VOO")->objects,
                       .history = desc.history);
        assert_replay(desc.history, desc.objects, "V--");
        assert_memory_equal(query_words(pyramid, desc, 3, format), WORDS(0, 1, 0), 12);
    }
}

static void objects_added_after_the_replay_are_not_missed(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    hiz_history *history = make_history();
    char *many = memset(scratch(5001, 1), 'V', 5000);
    assert_frame(pyramid, history, "VVVV", "----", "VVVV");
    assert_replay(history, &make_box_set("VV")->objects, "VV");
    const box_set *grown = make_box_set(many);
    many[0] = many[1] = 'D';
    assert_reasons(pyramid, many, .objects = &grown->objects, .history = history);
}

static void objects_revived_after_the_replay_are_not_missed(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    hiz_history *history = make_history();
    box_set *all = make_box_set("VVVO");
    assert_frame(pyramid, history, "VVVO", "----", "VVVO");
    all->objects.live_count = ARRAY_OF(WORDS(1));
    assert_replay(history, &all->objects, "V---");
    all->objects.live_count = ARRAY_OF(WORDS(4));
    assert_reasons(pyramid, "DVVO", .objects = &all->objects, .history = history);
}

static void the_second_phase_hands_out_what_did_not_fit_the_first(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    hiz_history *history = make_history();
    const box_set *all = make_box_set("VVVVVOVVVVV");
    assert_frame(pyramid, history, "VVVVVOVVVVV", "-----------", "VVVVVOVVVVV");
    const output_set *out =
        OUTPUT_SET(all->count, .with = WITH_INDICES, .capacity = 6, .ordered = true);
    assert_ok(hiz_history_replay(
        history, HIZ_DESC(hiz_query_desc, .objects = &all->objects, .outputs = &out->outputs)));
    assert_output_set(out, all->reasons);
    assert_reasons(pyramid, "DDDDDODVVVV", .objects = &all->objects, .history = history);
}

static void all_outputs_of_a_replay_that_overflows_hold_the_same_objects(void **state)
{
    (void)state;
    enum { COUNT = 9000, CAPACITY = 1500 };
    hiz_pyramid *pyramid = make_wall_pyramid();
    const box_set *all = make_random_box_set(COUNT, 2);
    const hiz_query_desc desc = {.objects = &all->objects, .history = make_history()};
    query_words(pyramid, desc, COUNT, HIZ_RESULT_REASON);
    for (int round = 0; round < 4; round++) {
        output_set *out = OUTPUT_SET(COUNT, .capacity = CAPACITY, .ordered = round & 1);
        const bool draws_decide = round & 2 && out->draw_list.count;
        *(draws_decide ? &out->draw_list.capacity : &out->index_list.capacity) -= 100;
        assert_ok(hiz_history_replay(desc.history, HIZ_DESC(hiz_query_desc, .objects = desc.objects,
                                                            .outputs = &out->outputs)));
        assert_replayed_output_set(out, all->reasons);

        const uint32_t *early = read_reasons(out);
        const uint32_t *late = query_words(pyramid, desc, COUNT, HIZ_RESULT_REASON);
        for (uint32_t i = 0; i < COUNT; i++)
            assert_int_equal((early[i] == HIZ_REASON_VISIBLE) + (late[i] == HIZ_REASON_VISIBLE),
                             all->reasons[i] == HIZ_REASON_VISIBLE);
    }
}

static void histories_are_apart(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    hiz_history *first = make_history(), *second = make_history();
    assert_frame(pyramid, first, "VO", "--", "VO");
    assert_frame(pyramid, second, "OV", "--", "OV");
    assert_reasons(pyramid, "OO", .objects = &make_box_set("OO")->objects);
    assert_frame(pyramid, first, "VV", "V-", "DV");
    assert_frame(pyramid, second, "VV", "-V", "VD");
}

static void view_bits_are_handed_out_view_by_view(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_three_views();
    const box before = box_for(HIZ_REASON_VISIBLE), after = {{10, 20, 0.5F}, {110, 24, 0.6F}};
    hiz_query_desc desc = {.history = make_history()};
    assert_int_equal(*query_boxes(pyramid, desc, &before, 1, HIZ_RESULT_VIEW_BITS), 1);

    const guarded bits = make_guarded(1);
    assert_ok(hiz_history_replay(
        desc.history, HIZ_DESC(hiz_query_desc, .objects = &make_box_set("V")->objects,
                               .outputs = HIZ_DESC(hiz_outputs, .results = &bits.array,
                                                   .result_format = HIZ_RESULT_VIEW_BITS))));
    assert_int_equal(*read_guarded(&bits), 1);
    assert_int_equal(*query_boxes(pyramid, desc, &after, 1, HIZ_RESULT_VIEW_BITS), 6);
}

enum { MOST = 1500 };

/* Moves the camera and resizes the pyramid, invalidates it, or leaves it alone, at random. */
static void change_view(rng *r, hiz_pyramid *pyramid)
{
    if (random_chance(r, 0.1))
        assert_ok(hiz_pyramid_invalidate(pyramid));
    if (random_chance(r, 0.4))
        return;
    const uint32_t width = 20 + random_below(r, 60), height = 20 + random_below(r, 60);
    matrix view = *scene_matrix();
    view.m[12] += (float)random_between(r, -0.5, 0.5);
    assert_ok(hiz_pyramid_resize(pyramid, width, height));
    rebuild_from_image(pyramid, random_walls(r, width, height), &view);
}

static const uint32_t *run_phase(hiz_pyramid *pyramid, hiz_query_desc desc, uint32_t count)
{
    const output_set *out = OUTPUT_SET(count, .uncompacted = count % 2);
    desc.struct_size = sizeof desc;
    desc.outputs = &out->outputs;
    assert_ok(pyramid ? hiz_query_aabbs(pyramid, &desc) : hiz_history_replay(desc.history, &desc));
    const uint32_t *reasons = read_reasons(out);
    assert_output_set(out, reasons);
    return reasons;
}

/* Counts in `seen` how often the second phase gave each reason. */
static void assert_random_frame(rng *r, hiz_pyramid *pyramid, hiz_query_desc desc, uint32_t count,
                                unsigned *seen)
{
    const uint32_t *early = run_phase(NULL, desc, count);
    change_view(r, pyramid);
    const uint32_t *late = run_phase(pyramid, desc, count);
    desc.history = NULL;
    const uint32_t *plain = run_phase(pyramid, desc, count);
    for (uint32_t i = 0; i < count; i++) {
        const bool again = early[i] == HIZ_REASON_VISIBLE && plain[i] == HIZ_REASON_VISIBLE;
        assert_int_equal(late[i], again ? HIZ_REASON_ALREADY_DRAWN : plain[i]);
        seen[late[i]]++;
    }
}

static void assert_random_walk(bool with_hierarchy)
{
    rng r = {7};
    hiz_pyramid *pyramid = make_wall_pyramid();
    const hiz_array *bounds = HIZ_DESC(hiz_array, .memory = random_boxes(&r, MOST));
    uint32_t live = MOST;
    hiz_objects objects = *HIZ_DESC(hiz_objects, .count = MOST, .bounds = bounds);
    const hiz_query_desc desc = {.objects = with_hierarchy ? NULL : &objects,
                                 .hierarchy = with_hierarchy ? make_hierarchy(&objects) : NULL,
                                 .history = make_history()};
    objects.live_count = HIZ_DESC(hiz_array, .memory = &live);
    unsigned seen[HIZ_TOTALS_WORDS] = {0};
    for (uint32_t frame = 0; frame < 40; frame++) {
        const size_t mark = release_mark();
        if (!with_hierarchy && random_chance(&r, 0.5)) {
            objects.count = random_below(&r, MOST * (frame + 1) / 40);
            live = random_below(&r, 2 * objects.count + 1);
        }
        assert_random_frame(&r, pyramid, desc, objects.count, seen);
        release_since(mark);
    }
    assert_true(seen[HIZ_REASON_VISIBLE] > 100 && seen[HIZ_REASON_ALREADY_DRAWN] > 100 &&
                seen[HIZ_REASON_OCCLUDED] > 100);
}

static void cuts_resizes_and_changing_counts_need_no_reset(void **state)
{
    (void)state;
    assert_random_walk(false);
}

static void a_hierarchy_takes_a_history_too(void **state)
{
    (void)state;
    assert_random_walk(true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(what_was_visible_is_replayed_and_not_handed_out_again),
        TEST(a_frame_without_a_replay_hands_out_everything_visible),
        TEST(an_object_drawn_already_is_no_flag),
        TEST(objects_added_after_the_replay_are_not_missed),
        TEST(objects_revived_after_the_replay_are_not_missed),
        TEST(the_second_phase_hands_out_what_did_not_fit_the_first),
        TEST(all_outputs_of_a_replay_that_overflows_hold_the_same_objects),
        TEST(histories_are_apart),
        TEST(cuts_resizes_and_changing_counts_need_no_reset),
        TEST(a_hierarchy_takes_a_history_too),
        TEST(view_bits_are_handed_out_view_by_view),
    };
    return RUN_TESTS(tests);
}
