/* Two phases over frames in which instances move, come, go and change their mesh or level. Each
 * frame is checked by start_frame() and finish_frame(). */
#include "tests/support/town/checks.h"

enum { FRAMES = 30 };

static town_query two_phase_query(uint32_t view_count)
{
    return (town_query){make_town_pyramid((hiz_pyramid_desc){.view_count = view_count}),
                        .desc = {.precision = HIZ_PRECISION_COARSE, .history = make_history()}};
}

static void move_eye(rng *r, town *t)
{
    for (int axis = 0; axis < 3; axis++)
        t->lod.eye[axis] = (float)random_between(r, -15, 15);
}

static void change_town(rng *r, town *t)
{
    const double chance = random_scale(r, 0.01, 0.5);
    for (uint32_t i = 0; i < t->options.count; i++) {
        if (random_chance(r, chance))
            t->transforms[i] = random_placement(r);
        if (random_chance(r, chance))
            t->mesh_indices[i] =
                random_chance(r, 0.3) ? HIZ_FREE_SLOT : random_below(r, t->meshes.count);
    }
    if (random_chance(r, 0.3))
        t->objects.count = t->options.count - random_below(r, t->options.count / 2);
    if (random_chance(r, 0.5))
        move_eye(r, t);
    /* The tables may change too. This hands one level's clusters to another. */
    if (t->options.has_levels && random_chance(r, 0.3))
        t->cluster_ranges[random_below(r, t->meshes.level_count)] =
            t->cluster_ranges[random_below(r, t->meshes.level_count)];
    upload_town(t);
}

static void assert_still_frame(const town_query *query, const town *t, batch_set_options options)
{
    const town_frame frame = run_town_frame(query, t, options);
    const town_answers answers = reference_answers(query, t);
    assert_int_equal(frame.added.count, 0);
    assert_pairs_within(frame.replayed, answers.allowed);
    assert_in_range(frame.replayed.count, 1, answers.placed.count - 1);
}

static void run_changing_frames(const town_query *query, town *t, batch_set_options options)
{
    if (is_refused(query, make_batch_set(t, options)))
        return;
    rng r = {t->options.seed};
    uint32_t replayed = 0, added = 0;
    for (uint32_t i = 0; i < FRAMES; i++) {
        const size_t mark = release_mark();
        change_town(&r, t);
        town_frame frame = start_frame(query, make_batch_set(t, options));
        if (random_chance(&r, 0.5))
            rebuild_town_pyramid(query->pyramid, random_word(&r));
        if (random_chance(&r, 0.3))
            move_eye(&r, t);
        finish_frame(query, make_batch_set(t, options), &frame);
        assert_int_equal(read_report(frame.early)[HIZ_REPORT_DROPPED], 0);
        assert_int_equal(read_report(frame.late)[HIZ_REPORT_DROPPED], 0);
        replayed += frame.replayed.count;
        added += frame.added.count;
        if (i % 5 == 4) {
            /* This frame takes up the levels of an eye that moved between the phases. */
            run_town_frame(query, t, options);
            assert_still_frame(query, t, options);
        }
        release_since(mark);
    }
    assert_true(replayed > FRAMES && added > FRAMES);
}

static void no_instance_is_missed_or_drawn_twice(void **state)
{
    (void)state;
    const town_query query = two_phase_query(1);
    run_changing_frames(&query, TOWN(.seed = 1), (batch_set_options){.with = WITH_ALL});
}

static void an_instance_is_drawn_at_one_level(void **state)
{
    (void)state;
    const town_query query = two_phase_query(1);
    run_changing_frames(&query, TOWN(.seed = 2, .has_levels = true),
                        (batch_set_options){.group_count = 3});
}

static void no_cluster_is_missed_or_drawn_twice(void **state)
{
    (void)state;
    town_query query = two_phase_query(1);
    run_changing_frames(&query, TOWN(.seed = 3, .has_clusters = true, .most_clusters = 150),
                        (batch_set_options){.has_no_batches = true});
    /* The history goes on to another town, of which it knows nothing. */
    run_changing_frames(&query, TOWN(.seed = 4, .has_levels = true, .has_clusters = true),
                        (batch_set_options){.with = WITH_ALL, .has_pairs = true});
}

static void two_phases_work_in_several_views(void **state)
{
    (void)state;
    const town_query query = two_phase_query(2);
    run_changing_frames(&query, DETAILED_TOWN(.seed = 5), (batch_set_options){0});
}

static void two_phases_work_at_the_default_precision(void **state)
{
    (void)state;
    town_query query = two_phase_query(1);
    query.desc.precision = HIZ_PRECISION_DEFAULT;
    run_changing_frames(&query, DETAILED_TOWN(.seed = 6), (batch_set_options){0});
}

static void a_clusters_history_survives_changes_to_other_slots(void **state)
{
    (void)state;
    const town_query query = two_phase_query(1);
    town *t = DETAILED_TOWN(.seed = 7, .most_clusters = 70);
    const batch_set_options options = {0};
    assert_int_equal(run_town_frame(&query, t, options).replayed.count, 0);
    for (uint32_t i = 0; i < t->objects.count; i += 3)
        t->mesh_indices[i] = HIZ_FREE_SLOT;
    upload_town(t);
    assert_still_frame(&query, t, options);

    for (uint32_t i = 0; i < t->objects.count; i += 3)
        t->mesh_indices[i] = i % t->meshes.count;
    upload_town(t);
    const town_frame frame = run_town_frame(&query, t, options);
    assert_true(frame.added.count > 0);
    for (uint32_t i = 0; i < frame.added.count; i++)
        assert_int_equal(frame.added.pairs[i].instance % 3, 0);
}

static void instances_and_room_may_be_added_between_the_phases(void **state)
{
    (void)state;
    const town_query query = two_phase_query(1);
    town *t = DETAILED_TOWN(.seed = 8, .count = 6000);
    for (uint32_t count = 60; count <= 600; count *= 10) {
        t->objects.count = count;
        t->clusters.capacity = count * t->options.most_clusters;
        run_town_frame(&query, t, (batch_set_options){0});
        town_frame frame = start_frame(&query, make_plain_batch_set(t));
        t->objects.count *= 10;
        t->clusters.capacity *= 10;
        finish_frame(&query, make_plain_batch_set(t), &frame);
        assert_int_equal(read_report(frame.late)[HIZ_REPORT_DROPPED], 0);
        assert_true(frame.replayed.count > 0 && frame.added.count > 0);
    }
}

static void a_frame_may_skip_or_repeat_its_replay(void **state)
{
    (void)state;
    const town_query query = two_phase_query(1);
    const town *t = DETAILED_TOWN(.seed = 9);
    for (int i = 0; i < 3; i++) {
        run_town_frame(&query, t, (batch_set_options){0});
        assert_culls(&query, make_plain_batch_set(t));
        const pair_set replayed = start_frame(&query, make_plain_batch_set(t)).replayed;
        assert_same_pairs(run_town_frame(&query, t, (batch_set_options){0}).replayed, replayed);
        assert_same_pairs(replayed, reference_answers(&query, t).needed);
        rebuild_town_pyramid(query.pyramid, i + 1);
    }
}

static void two_histories_do_not_share_their_clusters(void **state)
{
    (void)state;
    const town_query queries[] = {two_phase_query(1), two_phase_query(1)};
    const town *towns[] = {DETAILED_TOWN(.seed = 10), DETAILED_TOWN(.seed = 11, .count = 500)};
    for (int round = 0; round < 2; round++) {
        town_frame frames[2];
        for (int i = 0; i < 2; i++)
            frames[i] = start_frame(&queries[i], make_plain_batch_set(towns[i]));
        for (int i = 0; i < 2; i++) {
            finish_frame(&queries[i], make_plain_batch_set(towns[i]), &frames[i]);
            assert_int_equal(frames[i].added.count == 0, round);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(no_instance_is_missed_or_drawn_twice),
        TEST(an_instance_is_drawn_at_one_level),
        TEST(no_cluster_is_missed_or_drawn_twice),
        TEST(two_phases_work_in_several_views),
        TEST(two_phases_work_at_the_default_precision),
        TEST(a_clusters_history_survives_changes_to_other_slots),
        TEST(instances_and_room_may_be_added_between_the_phases),
        TEST(a_frame_may_skip_or_repeat_its_replay),
        TEST(two_histories_do_not_share_their_clusters),
    };
    return RUN_TESTS(tests);
}
