/* What does not fit the batches or the pairs is reported, and the second phase hands out what the
 * first one dropped. */
#include "tests/support/town/checks.h"

enum { SHORT = 20 };

/* Each of these edits leaves too little room of one kind. */
typedef batch_set *short_set_maker(const town *t);

static batch_set *short_instances(const town *t)
{
    return BATCH_SET(t, .capacity = SHORT);
}

static batch_set *short_compacted_instances(const town *t)
{
    return BATCH_SET(t, .capacity = SHORT, .is_compacted = true, .has_bases = true,
                     .has_pairs = t->options.has_clusters);
}

static batch_set *short_fixed_ranges(const town *t)
{
    batch_set *out = BATCH_SET(t, .range_length = 2);
    out->instance_ranges[1].count = 0;
    upload_batch_tables(out);
    return out;
}

static batch_set *short_groups(const town *t)
{
    batch_set *out = BATCH_SET(t, .group_count = 2, .has_pairs = t->options.has_clusters);
    out->group_ranges[0].count = 1;
    out->group_ranges[1].count = 0;
    upload_batch_tables(out);
    return out;
}

static batch_set *short_pairs(const town *t)
{
    return BATCH_SET(t, .has_no_batches = true, .pair_capacity = SHORT, .pairs_per_workgroup = 3);
}

/* `room` is how many entries fit, or 0 if that depends on the order. */
static void assert_overflow(const town *t, short_set_maker *make_short_set, uint32_t room)
{
    town_query query = coarse_query();
    const batch_set *out = make_short_set(t);
    if (is_refused(&query, out))
        return;
    const town_answers answers = reference_answers(&query, t);
    const uint32_t needed = answers.needed.count;
    assert_ok(run_query(&query, &t->objects, &out->outputs));
    const pair_set drawn = read_drawn(out);
    assert_pairs_within(drawn, answers.needed);
    assert_in_range(drawn.count, room ? room : 1, room ? room : needed - 1);
    assert_report(out, 0, 0, needed - drawn.count, answers.clusters, needed);
    assert_output_set(out->whole, answers.reasons);

    /* What a short second phase drops is still remembered as visible. */
    query.desc.history = make_history();
    assert_ok(run_query(&query, &t->objects, &make_short_set(t)->outputs));
    for (int i = 0; i < 2; i++) {
        town_frame frame = start_frame(&query, make_short_set(t));
        assert_in_range(frame.replayed.count, room ? room : 1, room ? room : needed - 1);
        assert_report(frame.early, 0, 0, needed - frame.replayed.count, answers.clusters, needed);
        finish_frame(&query, make_plain_batch_set(t), &frame);
        assert_int_equal(frame.replayed.count + frame.added.count, needed);
    }
}

static void assert_overflows(short_set_maker *make_short_set, uint32_t room)
{
    assert_overflow(TOWN(.seed = 1), make_short_set, room);
    assert_overflow(TOWN(.seed = 2, .has_levels = true), make_short_set, room);
    assert_overflow(TOWN(.seed = 3, .has_levels = true, .has_clusters = true), make_short_set,
                    room);
}

static void the_list_of_instances_may_be_short(void **state)
{
    (void)state;
    assert_overflows(short_instances, SHORT);
    assert_overflows(short_compacted_instances, SHORT);
}

static void a_fixed_range_may_be_short(void **state)
{
    (void)state;
    assert_overflows(short_fixed_ranges, 0);
}

static void a_groups_range_may_be_short(void **state)
{
    (void)state;
    assert_overflows(short_groups, 0);
}

static void the_list_of_pairs_may_be_short(void **state)
{
    (void)state;
    assert_overflow(TOWN(.seed = 4, .has_clusters = true), short_pairs, SHORT);
}

static void the_capacities_that_the_report_names_are_enough(void **state)
{
    (void)state;
    town_query query = coarse_query();
    town *t = TOWN(.seed = 5, .has_clusters = true, .most_clusters = 100);
    if (is_refused(&query, make_plain_batch_set(t)))
        return;
    const town_answers answers = reference_answers(&query, t);
    const uint32_t needed = answers.needed.count;
    t->clusters.capacity = answers.clusters;
    const batch_set_options options = {
        .capacity = needed, .has_pairs = true, .pair_capacity = needed};
    assert_culls(&query, make_batch_set(t, options));
    query.desc.history = make_history();
    assert_int_equal(run_town_frame(&query, t, options).added.count, needed);
    assert_int_equal(run_town_frame(&query, t, options).replayed.count, needed);
}

static void the_room_for_clusters_may_be_short(void **state)
{
    (void)state;
    const town_query query = coarse_query();
    town *t = TOWN(.seed = 6, .has_clusters = true, .most_clusters = 100);
    if (is_refused(&query, make_plain_batch_set(t)))
        return;
    const town_answers answers = reference_answers(&query, t);
    const uint32_t capacities[] = {1, 100, answers.clusters / 2, answers.clusters - 1};
    for (size_t i = 0; i < COUNT_OF(capacities); i++) {
        t->clusters.capacity = capacities[i];
        const batch_set *out = BATCH_SET(t, .has_pairs = true);
        assert_ok(run_query(&query, &t->objects, &out->outputs));
        const pair_set drawn = read_drawn(out);
        const uint32_t *report = read_report(out);
        assert_pairs_within(drawn, answers.needed);
        assert_int_equal(report[HIZ_REPORT_CLUSTERS], answers.clusters);
        assert_int_equal(report[HIZ_REPORT_DROPPED], answers.clusters - capacities[i]);
        assert_true(drawn.count + report[HIZ_REPORT_DROPPED] >= answers.needed.count);
    }
}

static void short_room_for_clusters_in_either_phase_never_draws_one_twice(void **state)
{
    (void)state;
    town_query query = coarse_query();
    query.desc.history = make_history();
    town *t = TOWN(.seed = 7, .has_clusters = true, .most_clusters = 100);
    if (is_refused(&query, make_plain_batch_set(t)))
        return;
    const uint32_t ample = t->clusters.capacity;
    const uint32_t scarce = reference_answers(&query, t).clusters / 3;
    run_town_frame(&query, t, (batch_set_options){0});
    rng r = {7};
    for (int i = 0; i < 24; i++) {
        const size_t mark = release_mark();
        t->clusters.capacity = random_chance(&r, 0.5) ? scarce : ample;
        town_frame frame = start_frame(&query, make_plain_batch_set(t));
        if (random_chance(&r, 0.5))
            rebuild_town_pyramid(query.pyramid, i);
        t->clusters.capacity = random_chance(&r, 0.5) ? scarce : ample;
        finish_frame(&query, make_plain_batch_set(t), &frame);
        assert_int_equal(read_report(frame.late)[HIZ_REPORT_DROPPED] > 0,
                         t->clusters.capacity == scarce);
        release_since(mark);
    }
}

static void a_replays_short_index_list_neither_loses_nor_repeats_a_cluster(void **state)
{
    (void)state;
    town_query query = coarse_query();
    query.desc.history = make_history();
    const town *t = TOWN(.seed = 8, .has_clusters = true);
    batch_set *early = make_plain_batch_set(t);
    if (is_refused(&query, early))
        return;
    run_town_frame(&query, t, (batch_set_options){0});
    const output_set *list = OUTPUT_SET(t->objects.count, .with = WITH_INDICES, .capacity = SHORT);
    early->outputs.indices = &list->index_list;
    assert_ok(run_replay(&query, &t->objects, &early->outputs));
    assert_int_equal(*read_guarded(&list->index_count), SHORT);

    const batch_set *late = BATCH_SET(t, .with = WITH_INDICES);
    assert_ok(run_query(&query, &t->objects, &late->outputs));
    assert_int_equal(*read_guarded(&late->whole->index_count),
                     read_guarded(&list->index_count)[1] - SHORT);
    assert_same_pairs(disjoint_union(read_drawn(early), read_drawn(late)),
                      reference_answers(&query, t).needed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_list_of_instances_may_be_short),
        TEST(a_fixed_range_may_be_short),
        TEST(a_groups_range_may_be_short),
        TEST(the_list_of_pairs_may_be_short),
        TEST(the_capacities_that_the_report_names_are_enough),
        TEST(the_room_for_clusters_may_be_short),
        TEST(short_room_for_clusters_in_either_phase_never_draws_one_twice),
        TEST(a_replays_short_index_list_neither_loses_nor_repeats_a_cluster),
    };
    return RUN_TESTS(tests);
}
