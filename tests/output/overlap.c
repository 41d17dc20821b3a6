/* Arrays may share a buffer. A call is refused exactly when two outputs share a byte. */
#include "tests/support/town/checks.h"

enum { WORDS_IN_BUFFER = 1024 };

static hiz_array field(const guarded *buffer, uint32_t first_word, uint32_t stride_words)
{
    hiz_array array = buffer->array;
    array.offset += 4 * first_word;
    array.stride = 4 * stride_words;
    return array;
}

/* Places an array at random and marks its words. Returns whether any was marked before. */
static bool claim(rng *r, const guarded *buffer, bool *owned, uint32_t count, uint32_t words,
                  hiz_array *array)
{
    const uint32_t first = random_below(r, 48), stride = words + random_below(r, 12);
    bool overlaps = false;
    *array = field(buffer, first, stride);
    for (uint32_t i = 0; i < count * words; i++) {
        bool *word = &owned[first + i / words * stride + i % words];
        overlaps |= *word;
        *word = true;
    }
    return overlaps;
}

static void outputs_are_refused_if_and_only_if_they_share_a_word(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    const guarded buffer = make_guarded(WORDS_IN_BUFFER);
    const box_set *all = make_random_box_set(40, 1);
    const hiz_array templates = OUTPUT_SET(40, .with = WITH_ALL)->templates;
    unsigned refusals = 0;
    rng r = {1};
    for (int round = 0; round < 4000; round++) {
        hiz_objects objects = all->objects;
        const uint32_t count = objects.count = 1 + random_below(&r, 1 + random_below(&r, 40));
        bool owned[WORDS_IN_BUFFER] = {0}, overlaps = false;
        hiz_array arrays[6];
        hiz_outputs outputs = {.struct_size = sizeof outputs, .results = &arrays[0]};
        hiz_index_list indices =
            *HIZ_DESC(hiz_index_list, .indices = &arrays[3], .count = &arrays[4]);
        hiz_draw_list draws = *HIZ_DESC(hiz_draw_list, .templates = &templates,
                                        .commands = &arrays[5], .command_bytes = 20);
        claim(&r, &buffer, owned, count, 1, &arrays[0]);
        if (round % 4 == 0) {
            outputs.mask = &arrays[1];
            overlaps = claim(&r, &buffer, owned, (count + 31) / 32, 1, &arrays[1]);
        } else if (round % 4 == 1) {
            outputs.totals = &arrays[2];
            overlaps = claim(&r, &buffer, owned, 1, HIZ_TOTALS_WORDS, &arrays[2]);
        } else if (round % 4 == 2) {
            outputs.indices = &indices;
            overlaps = claim(&r, &buffer, owned, count, 1, &arrays[3]);
            overlaps |= claim(&r, &buffer, owned, 1, 2, &arrays[4]);
        } else {
            outputs.draws = &draws;
            overlaps = claim(&r, &buffer, owned, count, 5, &arrays[5]);
        }
        assert_refused(
            hiz_pyramid_warm_up(pyramid, NULL,
                                HIZ_DESC(hiz_query_desc, .objects = &objects, .outputs = &outputs)),
            overlaps ? HIZ_ERROR_INVALID : HIZ_OK, overlaps ? "overlaps" : NULL);
        refusals += overlaps;
    }
    assert_in_range(refusals, 1000, 3000);
}

static void a_count_takes_two_words(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    const box_set *all = make_box_set("OV");
    const guarded buffer = make_guarded(4);
    const hiz_array count = field(&buffer, 0, 2);
    hiz_array indices = field(&buffer, 1, 1);
    const hiz_query_desc *desc = HIZ_DESC(
        hiz_query_desc, .objects = &all->objects,
        .outputs = HIZ_DESC(hiz_outputs, .indices = HIZ_DESC(hiz_index_list, .indices = &indices,
                                                             .count = &count)));
    assert_refused(hiz_query_aabbs(pyramid, desc), HIZ_ERROR_INVALID, "count (two words)");
    assert_int_equal(read_guarded(&buffer)[0], GUARD_WORD);
    indices = field(&buffer, 2, 1);
    assert_ok(hiz_query_aabbs(pyramid, desc));
    assert_memory_equal(read_guarded(&buffer), WORDS(1, 1, 1, GUARD_WORD), 16);
}

static void a_test_count_and_intervals_are_outputs_too(void **state)
{
    (void)state;
    const box_set *all = make_box_set("OV");
    const output_set *out = OUTPUT_SET(2, .with = WITH_ALL);
    assert_refused(
        hiz_query_aabbs(make_wall_pyramid(), HIZ_DESC(hiz_query_desc, .outputs = &out->outputs,
                                                      .hierarchy = make_hierarchy(&all->objects),
                                                      .test_count = &out->mask.array)),
        HIZ_ERROR_INVALID, "test_count overlaps outputs.mask");
    hiz_litmap *litmap = NULL;
    assert_ok(hiz_litmap_create(fixture.context,
                                HIZ_DESC(hiz_litmap_desc, .camera = &gl_conventions,
                                         .light = &gl_conventions, .width = 4, .height = 4,
                                         .view_count = 2),
                                &litmap));
    hiz_caster_desc desc = *HIZ_DESC(hiz_caster_desc, .objects = &all->objects,
                                     .outputs = &out->outputs, .intervals = &out->totals.array);
    assert_refused(hiz_query_casters(litmap, &desc), HIZ_ERROR_INVALID,
                   "intervals overlaps outputs.totals");
    desc.intervals = &all->bounds;
    assert_refused(hiz_query_casters(litmap, &desc), HIZ_ERROR_INVALID,
                   "intervals overlaps the objects");
    hiz_litmap_destroy(litmap);
    assert_output_set_unwritten(out);
}

/* Moves one array onto the first word of another, in a buffer that is large enough for any. */
static void assert_overlap_refused(const batch_set *out, const hiz_array **a, const hiz_array **b,
                                   const town_query *query, const hiz_array *shared)
{
    const hiz_array *old_a = *a, *old_b = *b;
    if (!old_a || !old_b)
        return;
    *a = *b = shared;
    assert_refused(run_query(query, &out->town->objects, &out->outputs), HIZ_ERROR_INVALID,
                   "overlaps");
    *a = old_a;
    *b = old_b;
}

static void a_towns_outputs_overlap_neither_each_other_nor_its_inputs(void **state)
{
    (void)state;
    const town_query query = coarse_query();
    town *t = DETAILED_TOWN(.count = 40);
    t->cones = scratch(t->clusters.count, sizeof(cone));
    upload_town(t);
    const bool has_clusters = t->options.has_clusters;
    batch_set *out = BATCH_SET(t, .has_bases = true, .group_count = has_clusters ? 2 : 0,
                               .has_pairs = has_clusters);
    hiz_batch_list *batches = &out->batch_list;
    hiz_pair_list *pairs = &out->pair_list;
    if (!has_clusters)
        *pairs = (hiz_pair_list){0};
    /* clang-format off */
    const hiz_array **outputs[] = {
        &batches->commands, &batches->instances, &batches->counts, &batches->bases, &pairs->pairs,
        &pairs->count, &pairs->workgroups, &out->outputs.levels, &out->outputs.report};
    const hiz_array **others[] = {
        &t->objects.bounds, &t->objects.transforms, &t->objects.mesh_indices,
        &t->meshes.level_ranges, &t->meshes.level_errors, &t->clusters.ranges,
        &t->clusters.bounds, &t->clusters.cones, &batches->templates, &batches->groups,
        &batches->group_ranges, &out->outputs.results};
    /* clang-format on */
    const guarded shared = make_guarded(4 * WORDS_IN_BUFFER);
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        for (size_t k = 0; k < i; k++)
            assert_overlap_refused(out, outputs[i], outputs[k], &query, &shared.array);
        for (size_t k = 0; k < COUNT_OF(others); k++)
            assert_overlap_refused(out, outputs[i], others[k], &query, &shared.array);
    }
    assert_batch_set_unwritten(out);
}

/* The host's struct holds each instance's level and result beside its transform and its mesh. */
static void results_and_levels_may_lie_in_the_instances_own_struct(void **state)
{
    (void)state;
    enum { STRUCT_WORDS = 21, LEVEL_WORD = 18, RESULT_WORD = 19 };
    const town_query query = coarse_query();
    town *t = TOWN(.in_structs = true);
    const town_answers answers = reference_answers(&query, t);
    const uint32_t count = --t->objects.count;
    hiz_array levels = *t->objects.mesh_indices, results = levels;
    assert_int_equal(levels.stride, 4 * STRUCT_WORDS);
    levels.offset += 4 * LEVEL_WORD;
    results.offset += 4 * RESULT_WORD;
    assert_ok(run_query(&query, &t->objects,
                        HIZ_DESC(hiz_outputs, .levels = &levels, .results = &results,
                                 .result_format = HIZ_RESULT_REASON)));
    const uint32_t *structs =
        read_buffer(levels.buffer, t->objects.mesh_indices->offset, count * levels.stride);
    for (uint32_t i = 0; i < count; i++, structs += STRUCT_WORDS) {
        assert_int_equal(structs[0], t->mesh_indices[i]);
        assert_int_equal(structs[LEVEL_WORD], answers.levels[i]);
        assert_int_equal(structs[RESULT_WORD], answers.reasons[i]);
    }
    assert_in_range(answers.needed.count, 1, answers.placed.count - 1);
}

static void results_may_replace_the_bounds(void **state)
{
    (void)state;
    enum { COUNT = 20000 };
    rng r = {5};
    hiz_pyramid *pyramid = make_wall_pyramid();
    rebuild_from_image(pyramid, random_walls(&r, SCENE_SIZE, SCENE_SIZE), scene_matrix());
    const box *boxes = random_boxes(&r, COUNT);
    const uint32_t *wanted =
        query_boxes(pyramid, (hiz_query_desc){0}, boxes, COUNT, HIZ_RESULT_REASON);
    const hiz_array *both = HIZ_DESC(hiz_array, .buffer = make_buffer(boxes, COUNT * sizeof(box)));
    assert_ok(hiz_query_aabbs(
        pyramid,
        HIZ_DESC(hiz_query_desc, .objects = HIZ_DESC(hiz_objects, .count = COUNT, .bounds = both),
                 .outputs =
                     HIZ_DESC(hiz_outputs, .results = both, .result_format = HIZ_RESULT_REASON))));
    assert_memory_equal(read_buffer(both->buffer, 0, 4 * COUNT), wanted, 4 * COUNT);
    assert_non_null(memchr(wanted, HIZ_REASON_OCCLUDED, 4 * COUNT));
}

static void a_range_may_replace_only_its_own_rectangle(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    const hiz_array rectangles = *ARRAY_OF(WORDS(0, 0, 8, 8, 40, 0, 8, 8));
    hiz_array ranges = rectangles;
    const hiz_range_desc *desc =
        HIZ_DESC(hiz_range_desc, .count = 2, .rectangles = &rectangles, .ranges = &ranges);
    assert_refused(hiz_query_ranges(pyramid, desc), HIZ_ERROR_INVALID, "overlaps");
    ranges.stride = 16;
    assert_ok(hiz_query_ranges(pyramid, desc));
    const float *got = read_buffer(ranges.buffer, 0, 32);
    assert_true(got[1] == WALL_DEPTH && got[5] == 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(outputs_are_refused_if_and_only_if_they_share_a_word),
        TEST(a_count_takes_two_words),
        TEST(a_test_count_and_intervals_are_outputs_too),
        TEST(a_towns_outputs_overlap_neither_each_other_nor_its_inputs),
        TEST(results_and_levels_may_lie_in_the_instances_own_struct),
        TEST(results_may_replace_the_bounds),
        TEST(a_range_may_replace_only_its_own_rectangle),
    };
    return RUN_TESTS(tests);
}
