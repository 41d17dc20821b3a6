/* Arrays may share a buffer. A call is refused exactly when two outputs share a byte. */
#include "tests/support/output_set.h"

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
        TEST(results_may_replace_the_bounds),
        TEST(a_range_may_replace_only_its_own_rectangle),
    };
    return RUN_TESTS(tests);
}
