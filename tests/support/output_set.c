#include "tests/support/output_set.h"

enum { INSTANCE_COUNT_WORD = 1 };

static uint32_t template_word(uint32_t object, uint32_t word)
{
    return object * 64 + word + 1;
}

static uint32_t mask_words(uint32_t count)
{
    return (count + 31) / 32;
}

static uint32_t list_capacity(const output_set *out)
{
    return out->options.capacity ? out->options.capacity : out->count;
}

static guarded make_output(uint32_t elements, uint32_t words, uint32_t gap)
{
    guarded output = make_guarded((size_t)elements * (words + gap));
    output.array.stride = gap ? 4 * (words + gap) : 0;
    return output;
}

static hiz_array make_templates(uint32_t count, uint32_t words, uint32_t gap)
{
    const size_t size = gap + (size_t)count * (words + gap);
    uint32_t *table = scratch(size, sizeof *table);
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t word = 0; word < words; word++)
            table[gap + i * (words + gap) + word] = template_word(i, word);
    return *HIZ_DESC(hiz_array, .buffer = make_buffer(table, size * sizeof *table),
                     .offset = 4 * gap, .stride = gap ? 4 * (words + gap) : 0);
}

static void add_lists(output_set *out)
{
    const output_set_options o = out->options;
    const uint32_t flags = o.ordered ? HIZ_LIST_ORDERED : 0;
    out->indices = make_output(list_capacity(out), 1, o.gap);
    out->index_count = make_output(1, 2, o.gap);
    out->index_list =
        *HIZ_DESC(hiz_index_list, .flags = flags, .indices = &out->indices.array,
                  .count = &out->index_count.array, .capacity = o.capacity, .base = o.base);

    out->templates = make_templates(out->count, o.command_words, o.gap);
    out->commands =
        make_output(o.uncompacted ? out->count : list_capacity(out), o.command_words, o.gap);
    out->draw_count = make_output(1, 2, o.gap);
    out->draw_list =
        *HIZ_DESC(hiz_draw_list, .templates = &out->templates, .commands = &out->commands.array,
                  .command_bytes = 4 * o.command_words);
    if (!o.uncompacted) {
        out->draw_list.flags = flags;
        out->draw_list.count = &out->draw_count.array;
        out->draw_list.capacity = o.capacity;
    }
}

output_set *make_output_set(uint32_t count, output_set_options options)
{
    options.with = options.with ? options.with : WITH_ALL;
    options.command_words = options.command_words ? options.command_words : 5;
    options.uncompacted |= fixture.capabilities.max_storage_blocks < 5;

    output_set *out = scratch(1, sizeof *out);
    out->count = count;
    out->options = options;
    out->results = make_output(count, 1, options.gap);
    out->mask = make_output(mask_words(count), 1, options.gap);
    out->totals = make_output(1, HIZ_TOTALS_WORDS, options.gap);
    add_lists(out);
    out->outputs = *HIZ_DESC(hiz_outputs, .result_format = HIZ_RESULT_REASON,
                             .results = options.with & WITH_RESULTS ? &out->results.array : NULL,
                             .mask = options.with & WITH_MASK ? &out->mask.array : NULL,
                             .totals = options.with & WITH_TOTALS ? &out->totals.array : NULL,
                             .indices = options.with & WITH_INDICES ? &out->index_list : NULL,
                             .draws = options.with & WITH_DRAWS ? &out->draw_list : NULL);
    return out;
}

hiz_status query_into(hiz_pyramid *pyramid, const hiz_objects *objects, const output_set *out)
{
    return hiz_query_aabbs(pyramid, HIZ_DESC(hiz_query_desc, .precision = out->options.precision,
                                             .objects = objects, .outputs = &out->outputs));
}

const uint32_t *read_reasons(const output_set *out)
{
    return read_guarded(&out->results);
}

/* Asserts that the output starts with `elements` elements of `words` words each that match
 * `wanted`, and that nothing else was written. */
static void assert_holds(const char *name, const guarded *output, const uint32_t *wanted,
                         uint32_t elements, uint32_t words)
{
    const uint32_t *got = read_guarded(output);
    const size_t stride = output->array.stride ? output->array.stride / 4 : words;
    for (size_t i = 0; i < output->count; i++) {
        const size_t element = i / stride, word = i % stride;
        const uint32_t expected =
            element < elements && word < words ? wanted[element * words + word] : GUARD_WORD;
        if (got[i] != expected)
            fail_msg("%s[%zu], word %zu: 0x%x, not 0x%x", name, element, word, got[i], expected);
    }
}

/* Returns the objects that a list should name. For an unordered list they are taken from the list
 * itself, after checking that each is visible and appears once. An entry's first word is `first +
 * step * object`. */
static uint32_t *listed_objects(const output_set *out, const guarded *list, const uint32_t *reasons,
                                uint32_t length, uint32_t first, uint32_t step)
{
    uint32_t *objects = scratch(length, sizeof *objects);
    if (out->options.ordered) {
        for (uint32_t i = 0, slot = 0; slot < length; i++)
            if (reasons[i] == HIZ_REASON_VISIBLE)
                objects[slot++] = i;
        return objects;
    }
    const uint32_t *words = read_guarded(list);
    bool *seen = scratch(out->count, sizeof *seen);
    for (uint32_t slot = 0; slot < length; slot++) {
        const uint32_t object = (words[slot * (list->count / list_capacity(out))] - first) / step;
        assert_in_range(object, 0, out->count - 1);
        assert_int_equal(reasons[object], HIZ_REASON_VISIBLE);
        assert_false(seen[object]);
        seen[object] = true;
        objects[slot] = object;
    }
    return objects;
}

static void assert_indices(const output_set *out, const uint32_t *reasons, const uint32_t counts[2])
{
    assert_holds("index count", &out->index_count, counts, 1, 2);
    uint32_t *wanted = listed_objects(out, &out->indices, reasons, counts[0], out->options.base, 1);
    for (uint32_t slot = 0; slot < counts[0]; slot++)
        wanted[slot] += out->options.base;
    assert_holds("indices", &out->indices, wanted, counts[0], 1);
}

static void assert_draws(const output_set *out, const uint32_t *reasons, const uint32_t counts[2])
{
    const bool compacted = !out->options.uncompacted;
    const uint32_t words = out->options.command_words;
    const uint32_t length = compacted ? counts[0] : out->count;
    assert_holds("draw count", &out->draw_count, counts, compacted, 2);

    const uint32_t *objects =
        compacted ? listed_objects(out, &out->commands, reasons, length, 1, 64) : NULL;
    uint32_t *wanted = scratch((size_t)length * words, sizeof *wanted);
    for (uint32_t slot = 0; slot < length; slot++) {
        const uint32_t object = objects ? objects[slot] : slot;
        for (uint32_t word = 0; word < words; word++)
            wanted[slot * words + word] = template_word(object, word);
        if (reasons[object] != HIZ_REASON_VISIBLE)
            wanted[slot * words + INSTANCE_COUNT_WORD] = 0;
    }
    assert_holds("commands", &out->commands, wanted, length, words);
}

void assert_output_set(const output_set *out, const uint32_t *reasons)
{
    const size_t mark = release_mark();
    uint32_t totals[HIZ_TOTALS_WORDS] = {0};
    uint32_t *mask = scratch(mask_words(out->count), sizeof *mask);
    for (uint32_t i = 0; i < out->count; i++) {
        assert_in_range(reasons[i], HIZ_REASON_NONE, HIZ_REASON_ALREADY_DRAWN);
        totals[reasons[i]]++;
        mask[i / 32] |= (uint32_t)(reasons[i] == HIZ_REASON_VISIBLE) << i % 32;
    }
    const uint32_t visible = totals[HIZ_REASON_VISIBLE];
    const uint32_t counts[] = {visible < list_capacity(out) ? visible : list_capacity(out),
                               visible};

    if (out->outputs.results)
        assert_holds("results", &out->results, reasons, out->count, 1);
    if (out->outputs.mask)
        assert_holds("mask", &out->mask, mask, mask_words(out->count), 1);
    if (out->outputs.totals)
        assert_holds("totals", &out->totals, totals, 1, HIZ_TOTALS_WORDS);
    if (out->outputs.indices)
        assert_indices(out, reasons, counts);
    if (out->outputs.draws)
        assert_draws(out, reasons, counts);
    release_since(mark);
}

void assert_replayed_output_set(const output_set *out, const uint32_t *reasons)
{
    const uint32_t *results = read_guarded(&out->results);
    uint32_t *replayed = scratch(out->count, sizeof *replayed), visible = 0, listed = 0;
    for (uint32_t i = 0; i < out->count; i++) {
        replayed[i] = results[(size_t)i * (1 + out->options.gap)];
        assert_in_range(replayed[i], HIZ_REASON_NONE, reasons[i] == HIZ_REASON_VISIBLE);
        visible += reasons[i] == HIZ_REASON_VISIBLE;
        listed += replayed[i];
    }
    const bool by_draws =
        out->draw_list.count && out->draw_list.capacity <= out->index_list.capacity;
    const guarded *count = by_draws ? &out->draw_count : &out->index_count;
    const uint32_t capacity = by_draws ? out->draw_list.capacity : out->index_list.capacity;
    assert_int_equal(listed, capacity && capacity < visible ? capacity : visible);
    assert_int_equal(read_guarded(count)[1], visible);
    write_buffer(count->array.buffer, count->array.offset + sizeof listed, &listed, sizeof listed);
    assert_output_set(out, replayed);
}

void assert_output_set_unwritten(const output_set *out)
{
    const guarded *all[] = {&out->results,     &out->mask,     &out->totals,    &out->indices,
                            &out->index_count, &out->commands, &out->draw_count};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        assert_holds("an output", all[i], NULL, 0, 1);
}
