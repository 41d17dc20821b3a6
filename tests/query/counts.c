/* Tests object counts from zero to more than fit one dispatch or one storage block. */
#include "tests/support/output_set.h"
#include "tests/support/recorded_context.h"

static hiz_array hidden_but_the_last(uint32_t count)
{
    enum { RUN = 4096 };
    box *run = scratch(RUN, sizeof *run);
    for (uint32_t i = 0; i < RUN; i++)
        run[i] = box_for(HIZ_REASON_OCCLUDED);
    const GLuint buffer = make_buffer(NULL, count * sizeof *run);
    for (uint32_t i = 0; i < count; i += RUN)
        write_buffer(buffer, i * sizeof *run, run,
                     (count - i < RUN ? count - i : RUN) * sizeof *run);
    run[0] = box_for(HIZ_REASON_VISIBLE);
    if (count)
        write_buffer(buffer, (count - 1) * sizeof *run, run, sizeof *run);
    return *HIZ_DESC(hiz_array, .buffer = buffer);
}

static void only_the_last_box_is_visible(void **state)
{
    (void)state;
    const uint32_t counts[] = {0, 1, 31, 32, 33, 65537};
    hiz_pyramid *pyramid = make_wall_pyramid();
    for (size_t i = 0; i < 2 * COUNT_OF(counts); i++) {
        const uint32_t count = counts[i / 2];
        const hiz_array bounds = hidden_but_the_last(count);
        uint32_t *reasons = scratch(count, sizeof *reasons);
        for (uint32_t j = 0; j < count; j++)
            reasons[j] = j + 1 < count ? HIZ_REASON_OCCLUDED : HIZ_REASON_VISIBLE;
        const output_set *out = OUTPUT_SET(count, .with = i % 2 ? WITH_ALL : WITH_RESULTS);
        assert_ok(
            query_into(pyramid, HIZ_DESC(hiz_objects, .count = count, .bounds = &bounds), out));
        assert_output_set(out, reasons);
    }
}

/* This count is the first that a float cannot hold, and exceeds 65,536 workgroups of 256. */
static void only_the_last_of_16777217_is_visible(void **state)
{
    (void)state;
    enum { COUNT = (1 << 24) + 1 };
    const hiz_array bounds = hidden_but_the_last(COUNT);
    const guarded results = make_guarded(COUNT), totals = make_guarded(HIZ_TOTALS_WORDS),
                  indices = make_guarded(2), count = make_guarded(2);
    const hiz_index_list *list =
        HIZ_DESC(hiz_index_list, .indices = &indices.array, .count = &count.array, .capacity = 2);
    assert_ok(hiz_query_aabbs(
        make_wall_pyramid(),
        HIZ_DESC(hiz_query_desc, .precision = HIZ_PRECISION_COARSE,
                 .objects = HIZ_DESC(hiz_objects, .count = COUNT, .bounds = &bounds),
                 .outputs = HIZ_DESC(hiz_outputs, .results = &results.array,
                                     .totals = &totals.array, .indices = list))));
    const uint32_t *flags = read_guarded(&results);
    uint32_t first_kept = 0;
    while (first_kept < COUNT && !flags[first_kept])
        first_kept++;
    assert_int_equal(first_kept, COUNT - 1);
    assert_int_equal(flags[COUNT - 1], 1);
    assert_memory_equal(read_guarded(&totals), WORDS(0, 1, COUNT - 1, 0, 0, 0, 0, 0), 32);
    assert_memory_equal(read_guarded(&count), WORDS(1, 1), 8);
    assert_memory_equal(read_guarded(&indices), WORDS(COUNT - 1, GUARD_WORD), 8);

    const hiz_index_list *alone = HIZ_DESC(hiz_index_list, .indices = &indices.array,
                                           .count = &count.array, .capacity = 2, .base = 7);
    assert_ok(hiz_query_aabbs(
        make_wall_pyramid(),
        HIZ_DESC(hiz_query_desc, .precision = HIZ_PRECISION_COARSE,
                 .objects = HIZ_DESC(hiz_objects, .count = COUNT, .bounds = &bounds),
                 .outputs = HIZ_DESC(hiz_outputs, .indices = alone))));
    assert_memory_equal(read_guarded(&count), WORDS(1, 1), 8);
    assert_memory_equal(read_guarded(&indices), WORDS(COUNT + 6, GUARD_WORD), 8);
}

/* Runs a query with a history and then its replay, and checks every output of both. */
static void assert_two_phases(const box_set *all, output_set_options options)
{
    hiz_pyramid *pyramid = make_wall_pyramid();
    output_set *out = make_output_set(all->count, options);
    out->outputs.readback = make_readback(1);
    hiz_query_desc *desc = HIZ_DESC(hiz_query_desc, .objects = &all->objects,
                                    .history = make_history(), .outputs = &out->outputs);
    assert_ok(hiz_query_aabbs(pyramid, desc));
    assert_output_set(out, all->reasons);
    hiz_ticket ticket = {.struct_size = sizeof ticket};
    assert_ok(hiz_readback_wait(out->outputs.readback, UINT64_MAX, &ticket));
    assert_memory_equal(ticket.results, all->reasons, all->count * sizeof(uint32_t));

    out = make_output_set(all->count, options);
    desc->outputs = &out->outputs;
    assert_ok(hiz_history_replay(desc->history, desc));
    assert_replayed_output_set(out, all->reasons);
}

enum { SMALL_BLOCK = 1 << 17, MANY = 40003 };

static void arrays_may_be_larger_than_a_storage_block(void **state)
{
    (void)state;
    set_quirks(
        (recorder_quirks){.limit = GL_MAX_SHADER_STORAGE_BLOCK_SIZE, .limit_value = SMALL_BLOCK});
    use_new_context(0);
    assert_in_range(fixture.capabilities.max_storage_block_bytes, SMALL_BLOCK / 2, SMALL_BLOCK);
    box_set *all = make_random_box_set(MANY, 1);
    assert_two_phases(all, (output_set_options){.capacity = 3000, .ordered = true});
    assert_two_phases(all, (output_set_options){.capacity = 14000, .uncompacted = true, .gap = 1});

    for (uint32_t with = WITH_INDICES; with <= WITH_DRAWS; with *= 2) {
        const output_set *alone =
            OUTPUT_SET(MANY, .with = with, .capacity = 3000, .precision = HIZ_PRECISION_FAST);
        assert_ok(query_into(make_wall_pyramid(), &all->objects, alone));
        assert_output_set(alone, all->reasons);
    }

    enum { LIVE = MANY / 2 };
    all->objects.live_count = ARRAY_OF(WORDS(LIVE));
    memset(all->reasons + LIVE, 0, (MANY - LIVE) * sizeof(uint32_t));
    assert_two_phases(all, (output_set_options){.capacity = 3000});

    const output_set *out = OUTPUT_SET(MANY, .with = WITH_INDICES);
    assert_refused(query_into(make_wall_pyramid(), &all->objects, out), HIZ_ERROR_LIMIT, "indices");
    assert_output_set_unwritten(out);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(only_the_last_box_is_visible),
        TEST(only_the_last_of_16777217_is_visible),
        TEST(arrays_may_be_larger_than_a_storage_block),
    };
    return RUN_TESTS(tests);
}
