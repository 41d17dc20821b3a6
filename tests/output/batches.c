/* Batches in each of their forms. read_batches() checks every word of them. */
#include "tests/support/recorded_context.h"
#include "tests/support/town/checks.h"

static void assert_forms(const batch_set_options *forms, size_t count)
{
    const town_query query = coarse_query();
    /* With so many meshes, some have no visible instance. */
    const town *towns[] = {TOWN(.seed = 1, .mesh_count = 70),
                           TOWN(.seed = 2, .mesh_count = 70, .in_structs = true, .in_memory = true),
                           TOWN(.seed = 3, .mesh_count = 70, .has_levels = true),
                           TOWN(.seed = 4, .mesh_count = 70, .has_clusters = true)};
    for (size_t i = 0; i < count * COUNT_OF(towns); i++) {
        const size_t mark = release_mark();
        batch_set_options options = forms[i / COUNT_OF(towns)];
        options.base_instance = 77;
        assert_culls(&query, make_batch_set(towns[i % COUNT_OF(towns)], options));
        release_since(mark);
    }
}

#define ASSERT_FORMS(...)                                                                          \
    assert_forms((const batch_set_options[]){__VA_ARGS__},                                         \
                 sizeof((const batch_set_options[]){__VA_ARGS__}) / sizeof(batch_set_options))

static void each_template_has_a_command_of_any_length(void **state)
{
    (void)state;
    ASSERT_FORMS({.command_words = 4}, {.command_words = 5, .is_alone = true},
                 {.command_words = 6, .gap = 3}, {.command_words = 64});
}

static void compaction_leaves_empty_commands_out(void **state)
{
    (void)state;
    ASSERT_FORMS({.is_compacted = true, .is_alone = true},
                 {.is_compacted = true, .command_words = 4, .gap = 1});
}

static void each_group_has_its_own_range_and_count(void **state)
{
    (void)state;
    ASSERT_FORMS({.group_count = 1}, {.group_count = 3, .command_words = 8, .gap = 2},
                 {.group_count = 1000});
}

static void bases_leave_base_instance_alone(void **state)
{
    (void)state;
    ASSERT_FORMS({.has_bases = true}, {.has_bases = true, .command_words = 4, .gap = 1},
                 {.has_bases = true, .group_count = 3});
}

static void fixed_ranges_leave_base_instance_alone(void **state)
{
    (void)state;
    ASSERT_FORMS({.range_length = 20}, {.range_length = 20, .command_words = 4, .gap = 1},
                 {.range_length = 20, .group_count = 3});
}

static void a_driver_without_base_instance_needs_bases_or_fixed_ranges(void **state)
{
    (void)state;
    set_quirks((recorder_quirks){.hidden_extension = "GL_EXT_base_instance"});
    use_new_context(0);
    const town_query query = coarse_query();
    const town *t = TOWN(.seed = 6);
    assert_refused(run_query(&query, &t->objects, &make_plain_batch_set(t)->outputs),
                   fixture.options.es ? HIZ_ERROR_UNSUPPORTED : HIZ_OK,
                   fixture.options.es ? "bases" : NULL);
    assert_culls(&query, BATCH_SET(t, .has_bases = true));
    assert_culls(&query, BATCH_SET(t, .range_length = 100));
}

static void a_query_leaves_nothing_of_the_last_one_in_its_batches(void **state)
{
    (void)state;
    const town_query query = coarse_query();
    const town *t = DETAILED_TOWN(.seed = 5);
    const batch_set *out = BATCH_SET(t, .has_bases = true);
    for (uint64_t walls = 0; walls < 4; walls++) {
        rebuild_town_pyramid(query.pyramid, walls);
        assert_culls(&query, out);
    }
    const matrix camera = town_camera(0);
    rebuild_from_image(query.pyramid, make_image(SCENE_SIZE, SCENE_SIZE, 0.1F), &camera);
    assert_int_equal(assert_matches_reference(&query, out).allowed.count, 0);
}

/* Without a report, the kernel that selects the instances also zeroes the counters. */
static void counters_start_at_zero_with_far_more_meshes_than_instances(void **state)
{
    (void)state;
    const town_query query = coarse_query();
    assert_culls(&query, BATCH_SET(TOWN(.count = 9000), .is_alone = true));
    town *t = TOWN(.seed = 1, .count = 100, .mesh_count = 3000);
    assert_culls(&query, BATCH_SET(t, .is_alone = true));
    t->objects.count = 0;
    const batch_set *out = BATCH_SET(t, .is_alone = true, .capacity = 100);
    assert_ok(run_query(&query, &t->objects, &out->outputs));
    assert_int_equal(read_drawn(out).count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_template_has_a_command_of_any_length),
        TEST(compaction_leaves_empty_commands_out),
        TEST(each_group_has_its_own_range_and_count),
        TEST(bases_leave_base_instance_alone),
        TEST(fixed_ranges_leave_base_instance_alone),
        TEST(a_driver_without_base_instance_needs_bases_or_fixed_ranges),
        TEST(a_query_leaves_nothing_of_the_last_one_in_its_batches),
        TEST(counters_start_at_zero_with_far_more_meshes_than_instances),
    };
    return RUN_TESTS(tests);
}
