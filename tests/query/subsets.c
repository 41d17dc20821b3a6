/* A query may test only the objects in a list, such as the one that another query wrote. */
#include "tests/support/town/checks.h"

enum { COARSE = HIZ_PRECISION_COARSE };

static void a_subset_leaves_the_other_objects_out(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    box_set *all = make_box_set("VOXVOXV");
    hiz_index_list *subset = make_subset(WORDS(6, 1, 2, 6, 0), 5);
    all->objects.subset = subset;
    assert_reasons(pyramid, "VOX---V", .objects = &all->objects, .precision = COARSE);
    subset->capacity = 2;
    assert_reasons(pyramid, "-O----V", .objects = &all->objects, .precision = COARSE);
    subset->capacity = 5;
    subset->count = HIZ_DESC(hiz_array, .memory = WORDS(0));
    assert_reasons(pyramid, "-------", .objects = &all->objects, .precision = COARSE);
    subset->count = HIZ_DESC(hiz_array, .memory = WORDS(UINT32_MAX));
    assert_reasons(pyramid, "VOX---V", .objects = &all->objects, .precision = COARSE);

    all->objects.subset = HIZ_DESC(
        hiz_index_list, .base = 10, .capacity = 2, .count = HIZ_DESC(hiz_array, .memory = WORDS(2)),
        .indices = HIZ_DESC(hiz_array, .memory = WORDS(10, 13, 11, 14), .offset = 4, .stride = 8));
    assert_reasons(pyramid, "---VO--", .objects = &all->objects, .precision = COARSE);
    all->objects.live_count = HIZ_DESC(hiz_array, .memory = WORDS(4));
    assert_reasons(pyramid, "---V---", .objects = &all->objects, .precision = COARSE);
}

static bool *visible_in(const uint32_t *reasons, uint32_t count)
{
    bool *is_visible = scratch(count, sizeof *is_visible);
    for (uint32_t i = 0; i < count; i++)
        is_visible[i] = reasons[i] == HIZ_REASON_VISIBLE;
    return is_visible;
}

static town_query query_behind_other_walls(void)
{
    const town_query query = coarse_query();
    rebuild_town_pyramid(query.pyramid, 1);
    return query;
}

static void a_query_takes_anothers_list(void **state)
{
    (void)state;
    const town_query first = coarse_query(), second = query_behind_other_walls();
    town *towns[] = {TOWN(.seed = 1, .count = 3000), DETAILED_TOWN(.seed = 2)};
    for (size_t i = 0; i < COUNT_OF(towns); i++) {
        town *t = towns[i];
        const uint32_t count = t->objects.count;
        const uint32_t unchained = reference_answers(&second, t).needed.count;
        t->is_in_subset = visible_in(reference_answers(&first, t).reasons, count);
        const town_answers answers = reference_answers(&second, t);
        assert_in_range(answers.needed.count, 1, unchained - 1);

        /* Nothing is read back between the two queries. */
        const output_set *list =
            OUTPUT_SET(count, .with = WITH_INDICES, .base = 1000 * i, .gap = i);
        const batch_set *out = BATCH_SET(t, .with = WITH_ALL);
        assert_ok(run_query(&first, &t->objects, &list->outputs));
        t->objects.subset = &list->index_list;
        assert_ok(run_query(&second, &t->objects, &out->outputs));
        assert_report(out, 0, 0, 0, answers.clusters, assert_answers(out, &answers).count);
    }
}

static void a_query_may_filter_a_list_in_place(void **state)
{
    (void)state;
    const town_query first = coarse_query(), second = query_behind_other_walls();
    for (uint32_t is_ordered = 0; is_ordered < 2; is_ordered++) {
        town *t = TOWN(.seed = 3, .count = 3000);
        const uint32_t count = t->objects.count;
        t->is_in_subset = visible_in(reference_answers(&first, t).reasons, count);
        const town_answers answers = reference_answers(&second, t);

        const output_set *list =
            OUTPUT_SET(count, .with = WITH_INDICES, .base = 7, .ordered = is_ordered);
        assert_ok(run_query(&first, &t->objects, &list->outputs));
        const uint32_t before = *read_guarded(&list->index_count);
        t->objects.subset = &list->index_list;
        assert_ok(run_query(&second, &t->objects, &list->outputs));

        const uint32_t after = *read_guarded(&list->index_count);
        const uint32_t *indices = read_guarded(&list->indices);
        pair *listed = scratch(after, sizeof *listed);
        assert_in_range(after, 1, before - 1);
        for (uint32_t i = 0; i < after; i++) {
            assert_in_range(indices[i], 7, 7 + count - 1);
            listed[i] = (pair){indices[i] - 7, t->mesh_indices[indices[i] - 7]};
        }
        assert_same_pairs(make_pair_set(listed, after), answers.needed);
    }
}

static void choose_subset(rng *r, town *t)
{
    const uint32_t count = t->objects.count;
    bool *is_chosen = scratch(count, sizeof *is_chosen);
    uint32_t *indices = scratch(count, sizeof *indices);
    for (uint32_t i = 0; i < count; i++) {
        indices[i] = random_below(r, count);
        is_chosen[indices[i]] = true;
    }
    t->is_in_subset = is_chosen;
    t->objects.subset = make_subset(indices, count);
}

static void both_phases_keep_to_the_frames_subset(void **state)
{
    (void)state;
    town_query query = coarse_query();
    query.desc.history = make_history();
    town *t = DETAILED_TOWN(.seed = 4);
    rng r = {4};
    for (int frame = 0; frame < 6; frame++) {
        const bool is_still = frame % 3 == 2;
        if (!is_still)
            choose_subset(&r, t);
        const town_frame drawn = run_town_frame(&query, t, (batch_set_options){0});
        assert_int_equal(drawn.replayed.count > 0, frame > 0);
        assert_int_equal(drawn.added.count == 0, is_still);
    }
}

static void casters_take_a_subset(void **state)
{
    (void)state;
    const matrix light = town_camera(1);
    const town_query query = {.litmap = make_town_litmap((hiz_litmap_desc){0}, &light)};
    town *t = TOWN(.seed = 5);
    const uint32_t unchained = reference_answers(&query, t).needed.count;
    choose_subset(&(rng){5}, t);
    assert_in_range(assert_matches_reference(&query, make_plain_batch_set(t)).needed.count, 1,
                    unchained - 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_subset_leaves_the_other_objects_out),
        TEST(a_query_takes_anothers_list),
        TEST(a_query_may_filter_a_list_in_place),
        TEST(both_phases_keep_to_the_frames_subset),
        TEST(casters_take_a_subset),
    };
    return RUN_TESTS(tests);
}
