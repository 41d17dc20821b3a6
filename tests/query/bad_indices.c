/* An index or a range past its table writes nothing out of bounds, spoils nothing else, and is
 * counted in the report. */
#include "tests/support/town/checks.h"

enum { BAD_RANGES = 5 };

/* The last two wrap round to a sum that lies inside the table. */
static range bad_range(uint32_t which, uint32_t table_count)
{
    const range ranges[BAD_RANGES] = {
        {table_count - 1, 2}, {table_count, 1}, {1U << 30, 1}, {UINT32_MAX, 2}, {2, UINT32_MAX}};
    return ranges[which];
}

/* Multiplied by a stride, the middle two wrap round to the table's start. */
static uint32_t bad_index(uint32_t which, uint32_t table_count)
{
    return WORDS(table_count, 1U << 30, 1U << 31, UINT32_MAX - 1)[which % 4];
}

static uint32_t visible_instances_of(const town *t, const uint32_t *reasons, uint32_t mesh)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < t->objects.count; i++)
        count += t->mesh_indices[i] == mesh && reasons[i] == HIZ_REASON_VISIBLE;
    assert_true(count > 0);
    return count;
}

static void assert_faults(const town_query *query, const batch_set *out, uint32_t bad_indices,
                          uint32_t bad_ranges)
{
    const town_answers answers = reference_answers(query, out->town);
    assert_ok(run_query(query, &out->town->objects, &out->outputs));
    const pair_set drawn = assert_answers(out, &answers);
    assert_in_range(drawn.count, 1, answers.placed.count - 1);
    assert_report(out, bad_indices, bad_ranges, 0, answers.clusters, drawn.count);
}

static void a_mesh_index_past_the_table_is_visible_but_in_no_batch(void **state)
{
    (void)state;
    town_query query = coarse_query();
    town *towns[] = {TOWN(.seed = 1), DETAILED_TOWN(.seed = 2)};
    for (size_t i = 0; i < COUNT_OF(towns); i++) {
        town *t = towns[i];
        for (uint32_t which = 0; which < 8; which++)
            t->mesh_indices[37 * which] = bad_index(which, t->meshes.count);
        upload_town(t);
        const batch_set *out = BATCH_SET(t, .with = WITH_ALL);
        assert_faults(&query, out, 8, 0);
        assert_int_equal(read_reasons(out->whole)[37], HIZ_REASON_VISIBLE);
    }
}

static void a_transform_index_past_the_table_is_drawn_whole_at_the_first_level(void **state)
{
    (void)state;
    const town_query query = coarse_query();
    town *t = DETAILED_TOWN(.seed = 4, .is_indexed = true);
    for (uint32_t which = 0; which < 8; which++)
        t->transform_indices[37 * which] = bad_index(which, t->objects.transform_count);
    /* A free slot's transform is never needed. */
    t->mesh_indices[0] = HIZ_FREE_SLOT;
    upload_town(t);
    const batch_set *out = make_plain_batch_set(t);
    if (!is_refused(&query, out))
        assert_faults(&query, out, 7, 0);
}

static void a_subset_entry_past_the_objects_is_skipped(void **state)
{
    (void)state;
    enum { BASE = 5, ENTRIES = 200 };
    const town_query query = coarse_query();
    town *t = TOWN(.seed = 5);
    uint32_t entries[ENTRIES] = {BASE - 1};
    bool *is_in_subset = scratch(t->objects.count, sizeof *is_in_subset);
    for (uint32_t i = 1; i < ENTRIES; i++) {
        is_in_subset[i] = i > 4;
        entries[i] = BASE + (is_in_subset[i] ? i : bad_index(i, t->objects.count));
    }
    hiz_index_list *subset = make_subset(entries, ENTRIES);
    subset->base = BASE;
    t->objects.subset = subset;
    t->is_in_subset = is_in_subset;
    assert_faults(&query, make_plain_batch_set(t), 5, 0);
}

static void a_range_of_levels_past_the_table_is_empty(void **state)
{
    (void)state;
    const town_query query = coarse_query();
    for (uint32_t which = 0; which < BAD_RANGES; which++) {
        town *t = TOWN(.seed = which, .has_levels = true, .has_clusters = which % 2);
        t->level_ranges[2] = bad_range(which, t->meshes.level_count);
        upload_town(t);
        const batch_set *out = make_plain_batch_set(t);
        if (is_refused(&query, out))
            continue;
        uint32_t instances = 0;
        for (uint32_t i = 0; i < t->objects.count; i++)
            instances += t->mesh_indices[i] == 2;
        assert_faults(&query, out, 0, instances);
    }
}

static void a_range_of_clusters_past_the_table_is_empty(void **state)
{
    (void)state;
    town_query query = coarse_query();
    for (uint32_t which = 0; which < BAD_RANGES; which++) {
        town *t = TOWN(.seed = which, .has_clusters = true);
        t->cluster_ranges[2] = bad_range(which, t->clusters.count);
        upload_town(t);
        const batch_set *out = BATCH_SET(t, .has_pairs = true);
        if (is_refused(&query, out))
            continue;
        assert_faults(&query, out, 0,
                      visible_instances_of(t, reference_answers(&query, t).reasons, 2));
    }
}

static void a_range_of_too_many_clusters_is_empty(void **state)
{
    (void)state;
    const town_query query = coarse_query();
    town *t = TOWN(.seed = 6, .has_clusters = true, .cluster_shape = HIZ_SHAPE_SPHERE);
    const batch_set *out = BATCH_SET(t, .has_no_batches = true);
    if (is_refused(&query, out))
        return;
    t->cluster_ranges[2].count = 0;
    const town_answers answers = reference_answers(&query, t);
    t->cluster_ranges[2] = (range){0, HIZ_MAX_LEVEL_CLUSTERS + 1};
    upload_town(t);

    const size_t used_bytes = t->clusters.count * sizeof(float[4]);
    t->clusters.count = HIZ_MAX_LEVEL_CLUSTERS + 1;
    const GLuint spheres = make_buffer(NULL, t->clusters.count * sizeof(float[4]));
    write_buffer(spheres, 0, read_buffer(t->clusters.bounds->buffer, 0, used_bytes), used_bytes);
    t->clusters.bounds = HIZ_DESC(hiz_array, .buffer = spheres);
    assert_ok(run_query(&query, &t->objects, &out->outputs));
    assert_report(out, 0, visible_instances_of(t, answers.reasons, 2), 0, answers.clusters,
                  assert_answers(out, &answers).count);
}

/* Asserts that all meshes but one are drawn, and returns the number of instances that are not. */
static uint32_t assert_only_one_mesh_is_lost(const town_query *query, batch_set *out, uint32_t mesh)
{
    const town *t = out->town;
    upload_batch_tables(out);
    assert_ok(run_query(query, &t->objects, &out->outputs));
    const town_answers answers = reference_answers(query, t);
    const pair_set drawn = read_drawn(out);
    const uint32_t lost = visible_instances_of(t, answers.reasons, mesh);
    assert_pairs_within(drawn, answers.needed);
    assert_int_equal(drawn.count, answers.needed.count - lost);
    for (uint32_t i = 0; i < drawn.count; i++)
        assert_int_not_equal(drawn.pairs[i].part, mesh);
    assert_int_equal(read_report(out)[HIZ_REPORT_ENTRIES], answers.needed.count);
    return lost;
}

static void a_template_whose_group_is_past_the_table_is_left_out(void **state)
{
    (void)state;
    const town_query query = coarse_query();
    const town *t = TOWN(.seed = 7);
    for (uint32_t which = 0; which < 4; which++) {
        batch_set *out = BATCH_SET(t, .group_count = 3);
        if (is_refused(&query, out))
            return;
        out->groups[4] = bad_index(which, 3);
        const uint32_t lost = assert_only_one_mesh_is_lost(&query, out, 4);
        assert_report(out, 1, 0, lost, 0, read_report(out)[HIZ_REPORT_ENTRIES]);
    }
}

static void a_range_of_commands_past_the_table_is_empty(void **state)
{
    (void)state;
    const town_query query = coarse_query();
    const town *t = TOWN(.seed = 8);
    for (uint32_t which = 0; which < BAD_RANGES; which++) {
        batch_set *out = BATCH_SET(t, .group_count = t->meshes.count);
        if (is_refused(&query, out))
            return;
        out->group_ranges[4] = bad_range(which, t->meshes.count);
        const uint32_t lost = assert_only_one_mesh_is_lost(&query, out, 4);
        assert_report(out, 0, 1, lost, 0, read_report(out)[HIZ_REPORT_ENTRIES]);
    }
}

static void a_range_of_instances_past_the_list_is_empty(void **state)
{
    (void)state;
    const town_query query = coarse_query();
    const town *t = TOWN(.seed = 9);
    for (uint32_t which = 0; which < BAD_RANGES; which++) {
        batch_set *out = BATCH_SET(t, .range_length = 100);
        out->instance_ranges[4] = bad_range(which, out->batch_list.capacity);
        const uint32_t lost = assert_only_one_mesh_is_lost(&query, out, 4);
        assert_report(out, 0, 1, lost, 0, read_report(out)[HIZ_REPORT_ENTRIES]);
    }
}

static void a_replay_survives_tables_that_went_bad_since_the_last_frame(void **state)
{
    (void)state;
    town_query query = coarse_query();
    query.desc.history = make_history();
    town *t = DETAILED_TOWN(.seed = 10);
    const uint32_t before = run_town_frame(&query, t, (batch_set_options){0}).added.count;
    for (uint32_t i = 0; i < t->objects.count; i += 4)
        t->mesh_indices[i] = bad_index(i / 4, t->meshes.count);
    t->level_ranges[1] = bad_range(3, t->meshes.level_count);
    t->cluster_ranges[2] = bad_range(4, t->clusters.count);
    upload_town(t);
    for (int i = 0; i < 2; i++) {
        town_frame frame = start_frame(&query, make_plain_batch_set(t));
        finish_frame(&query, make_plain_batch_set(t), &frame);
        assert_in_range(frame.replayed.count, 1, before - 1);
        assert_int_equal(read_report(frame.late)[HIZ_REPORT_BAD_INDICES], t->objects.count / 4);
        assert_int_equal(read_report(frame.late)[HIZ_REPORT_DROPPED], 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_mesh_index_past_the_table_is_visible_but_in_no_batch),
        TEST(a_transform_index_past_the_table_is_drawn_whole_at_the_first_level),
        TEST(a_subset_entry_past_the_objects_is_skipped),
        TEST(a_range_of_levels_past_the_table_is_empty),
        TEST(a_range_of_clusters_past_the_table_is_empty),
        TEST(a_range_of_too_many_clusters_is_empty),
        TEST(a_template_whose_group_is_past_the_table_is_left_out),
        TEST(a_range_of_commands_past_the_table_is_empty),
        TEST(a_range_of_instances_past_the_list_is_empty),
        TEST(a_replay_survives_tables_that_went_bad_since_the_last_frame),
    };
    return RUN_TESTS(tests);
}
