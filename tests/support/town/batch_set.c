#include "tests/support/town/batch_set.h"

enum { INSTANCE_COUNT_WORD = 1, FIRST_WORD = 2, BASE_VERTEX_WORD = 3, MOST_WORKGROUPS = 65535 };

static uint32_t base_instance_word(const batch_set *out)
{
    return out->options.command_words == 4 ? 3 : 4;
}

static uint32_t template_word(const batch_set *out, uint32_t part, uint32_t word)
{
    if (word == base_instance_word(out))
        return out->options.base_instance;
    if (word == 0 || word == FIRST_WORD)
        return word ? part * PART_VERTICES : PART_VERTICES;
    return word == BASE_VERTEX_WORD ? 0 : 64 * part + word + 1000;
}

static uint32_t group_count(const batch_set *out)
{
    return out->options.group_count ? out->options.group_count : 1;
}

static uint32_t default_capacity(const town *t)
{
    return t->options.has_clusters ? t->clusters.capacity : t->objects.count;
}

static guarded make_output(const batch_set *out, uint32_t elements, uint32_t words)
{
    const uint32_t gap = out->options.gap;
    guarded output = make_guarded((size_t)elements * (words + gap));
    output.array.stride = gap ? 4 * (words + gap) : 0;
    return output;
}

static uint32_t length_of(const batch_set *out, const guarded *output, uint32_t words)
{
    return output->count / (words + out->options.gap);
}

/* Returns the elements side by side, and checks that the gaps between them are unwritten. */
static uint32_t *read_output(const batch_set *out, const guarded *output, uint32_t words)
{
    uint32_t *all = read_guarded(output);
    const size_t stride = words + out->options.gap;
    for (size_t i = 0; i < output->count; i++) {
        if (i % stride < words)
            all[i / stride * words + i % stride] = all[i];
        else
            assert_int_equal(all[i], GUARD_WORD);
    }
    return all;
}

static void assert_unwritten(const uint32_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        assert_int_equal(words[i], GUARD_WORD);
}

static const hiz_array *make_templates(const batch_set *out)
{
    const uint32_t parts = part_count(out->town), words = out->options.command_words;
    uint32_t *table = scratch(parts, words * sizeof *table);
    for (uint32_t i = 0; i < parts * words; i++)
        table[i] = template_word(out, i / words, i % words);
    return upload_table(out->town, table, parts, words * sizeof *table);
}

/* Both kinds of range run backwards, so that no order of the library's own can pass for them. */
static void make_tables(batch_set *out)
{
    const uint32_t parts = part_count(out->town), groups = group_count(out);
    const uint32_t length = out->options.range_length;
    out->groups = scratch(parts, sizeof *out->groups);
    out->group_ranges = scratch(groups, sizeof(range));
    out->instance_ranges = scratch(parts, sizeof(range));
    for (uint32_t part = 0; part < parts; part++) {
        out->groups[part] = part % groups;
        out->group_ranges[part % groups].count++;
        out->instance_ranges[part] = (range){(parts - 1 - part) * (length + 1), length};
    }
    for (uint32_t group = 0, end = parts; group < groups; group++)
        out->group_ranges[group].first = end -= out->group_ranges[group].count;
}

void upload_batch_tables(batch_set *out)
{
    const town *t = out->town;
    hiz_batch_list *list = &out->batch_list;
    if (out->options.group_count) {
        list->groups = upload_table(t, out->groups, part_count(t), sizeof(uint32_t));
        list->group_ranges = upload_table(t, out->group_ranges, group_count(out), sizeof(range));
    }
    if (out->options.range_length)
        list->instance_ranges = upload_table(t, out->instance_ranges, part_count(t), sizeof(range));
}

static void add_batches(batch_set *out)
{
    const batch_set_options *o = &out->options;
    const uint32_t parts = part_count(out->town);
    const uint32_t capacity = o->range_length ? parts * (o->range_length + 1) : o->capacity;
    out->commands = make_output(out, parts, o->command_words);
    out->instances = make_output(out, capacity ? capacity : default_capacity(out->town), 1);
    out->counts = make_output(out, group_count(out), 1);
    out->bases = make_output(out, parts, 1);
    out->batch_list = *HIZ_DESC(
        hiz_batch_list, .command_bytes = 4 * o->command_words, .templates = make_templates(out),
        .commands = &out->commands.array, .instances = &out->instances.array, .capacity = capacity,
        .counts = o->is_compacted ? &out->counts.array : NULL,
        .bases = o->has_bases ? &out->bases.array : NULL, .group_count = o->group_count);
    make_tables(out);
    upload_batch_tables(out);
}

static void add_pairs(batch_set *out)
{
    const batch_set_options *o = &out->options;
    const uint32_t capacity = o->pair_capacity ? o->pair_capacity : default_capacity(out->town);
    out->pairs = make_output(out, o->has_pairs ? capacity : 0, 2);
    out->pair_count = make_output(out, 1, o->has_one_word_count ? 1 : 2);
    out->workgroups = make_output(out, 1, 3);
    out->pair_list =
        *HIZ_DESC(hiz_pair_list, .flags = o->has_one_word_count ? HIZ_LIST_ONE_WORD_COUNT : 0,
                  .pairs = &out->pairs.array, .count = &out->pair_count.array,
                  .workgroups = &out->workgroups.array, .capacity = o->pair_capacity,
                  .pairs_per_workgroup = o->pairs_per_workgroup);
}

batch_set *make_batch_set(const town *t, batch_set_options options)
{
    options.with = options.with ? options.with : WITH_RESULTS;
    options.command_words = options.command_words ? options.command_words : 5;
    options.is_compacted |= options.group_count > 0;
    options.has_pairs |= options.has_no_batches;

    batch_set *out = scratch(1, sizeof *out);
    *out = (batch_set){.town = t, .options = options};
    out->whole = OUTPUT_SET(t->objects.count, .with = options.with);
    out->levels = make_output(out, t->objects.count, 1);
    out->report = make_output(out, 1, HIZ_REPORT_WORDS);
    add_batches(out);
    add_pairs(out);
    out->outputs = options.is_alone ? *HIZ_DESC(hiz_outputs, .tag = 0) : out->whole->outputs;
    out->outputs.batches = options.has_no_batches ? NULL : &out->batch_list;
    out->outputs.pairs = options.has_pairs ? &out->pair_list : NULL;
    out->outputs.levels = options.is_alone ? NULL : &out->levels.array;
    out->outputs.report = options.is_alone ? NULL : &out->report.array;
    return out;
}

batch_set *make_plain_batch_set(const town *t)
{
    return make_batch_set(t, (batch_set_options){0});
}

typedef struct {
    const batch_set *out;
    const uint32_t *commands, *instances, *bases;
    uint32_t capacity;
    bool *is_slot_read, *is_place_taken, *is_part_drawn;
    pair *pairs;
    uint32_t pair_count;
} batch_reader;

/* Returns the range of instances that the command in that slot draws. */
static range places_of(const batch_reader *reader, uint32_t slot, uint32_t part)
{
    const batch_set *out = reader->out;
    const batch_set_options *o = &out->options;
    const uint32_t *command = reader->commands + (size_t)slot * o->command_words;
    const bool keeps_base = o->has_bases || o->range_length;
    for (uint32_t word = 0; word < o->command_words; word++)
        if (word != INSTANCE_COUNT_WORD && (keeps_base || word != base_instance_word(out)))
            assert_int_equal(command[word], template_word(out, part, word));

    const uint32_t count = command[INSTANCE_COUNT_WORD];
    if (!o->range_length)
        return (range){o->has_bases ? reader->bases[slot] : command[base_instance_word(out)],
                       count};
    assert_in_range(count, 0, out->instance_ranges[part].count);
    return (range){out->instance_ranges[part].first, count};
}

/* Returns the command's part. */
static uint32_t read_command(batch_reader *reader, uint32_t slot)
{
    const batch_set *out = reader->out;
    assert_in_range(slot, 0, part_count(out->town) - 1);
    reader->is_slot_read[slot] = true;
    const uint32_t part =
        reader->commands[(size_t)slot * out->options.command_words + FIRST_WORD] / PART_VERTICES;
    assert_in_range(part, 0, part_count(out->town) - 1);
    assert_false(reader->is_part_drawn[part]);
    reader->is_part_drawn[part] = true;

    const range places = places_of(reader, slot, part);
    assert_true(places.count || !out->options.is_compacted);
    for (uint64_t place = places.first; place < (uint64_t)places.first + places.count; place++) {
        assert_true(place < reader->capacity && !reader->is_place_taken[place]);
        reader->is_place_taken[place] = true;
        assert_in_range(reader->instances[place], 0, out->town->objects.count - 1);
        reader->pairs[reader->pair_count++] = (pair){reader->instances[place], part};
    }
    return part;
}

static void read_groups(batch_reader *reader)
{
    const batch_set *out = reader->out;
    const uint32_t *counts = read_output(out, &out->counts, 1);
    for (uint32_t group = 0; group < group_count(out); group++) {
        const range slots = out->group_ranges[group];
        assert_in_range(counts[group], 0, slots.count);
        for (uint32_t i = 0; i < counts[group]; i++)
            assert_int_equal(out->groups[read_command(reader, slots.first + i)], group);
    }
    const size_t words = out->options.command_words;
    for (uint32_t slot = 0; slot < part_count(out->town); slot++)
        if (!reader->is_slot_read[slot])
            assert_unwritten(reader->commands + slot * words, words);
}

pair_set read_batches(const batch_set *out)
{
    const uint32_t parts = part_count(out->town), capacity = length_of(out, &out->instances, 1);
    batch_reader reader = {.out = out,
                           .commands = read_output(out, &out->commands, out->options.command_words),
                           .instances = read_output(out, &out->instances, 1),
                           .bases = read_output(out, &out->bases, 1),
                           .capacity = capacity,
                           .is_slot_read = scratch(parts, sizeof(bool)),
                           .is_place_taken = scratch(capacity, sizeof(bool)),
                           .is_part_drawn = scratch(parts, sizeof(bool)),
                           .pairs = scratch(capacity, sizeof(pair))};
    if (out->options.is_compacted)
        read_groups(&reader);
    else
        for (uint32_t slot = 0; slot < parts; slot++)
            assert_int_equal(read_command(&reader, slot), slot);

    /* A place lies between each two fixed ranges, and belongs to neither. */
    const uint32_t length = out->options.range_length;
    for (uint32_t place = length; length && place < capacity; place += length + 1)
        assert_int_equal(reader.instances[place], GUARD_WORD);
    return make_pair_set(reader.pairs, reader.pair_count);
}

static void assert_workgroups(const batch_set *out, uint32_t pair_count)
{
    const uint32_t each = out->options.pairs_per_workgroup ? out->options.pairs_per_workgroup : 1;
    const uint64_t needed = ((uint64_t)pair_count + each - 1) / each;
    const uint32_t *size = read_output(out, &out->workgroups, 3);
    assert_int_equal(size[2], 1);
    if (needed <= MOST_WORKGROUPS) {
        assert_int_equal(size[0], needed);
        assert_int_equal(size[1], 1);
        return;
    }
    assert_true(size[0] <= MOST_WORKGROUPS && size[1] <= MOST_WORKGROUPS);
    assert_in_range((uint64_t)size[0] * size[1], needed, needed + size[0] - 1);
}

pair_set read_pairs(const batch_set *out)
{
    const bool has_one_word = out->options.has_one_word_count;
    const uint32_t *count = read_output(out, &out->pair_count, has_one_word ? 1 : 2);
    const uint32_t capacity = length_of(out, &out->pairs, 2);
    assert_in_range(count[0], 0, capacity);
    if (!has_one_word && out->outputs.report)
        assert_int_equal(count[1], read_report(out)[HIZ_REPORT_ENTRIES]);
    if (out->pair_list.workgroups)
        assert_workgroups(out, count[0]);
    uint32_t *words = read_output(out, &out->pairs, 2);
    assert_unwritten(words + 2 * (size_t)count[0], 2 * (size_t)(capacity - count[0]));
    return make_pair_set((pair *)words, count[0]);
}

pair_set read_drawn(const batch_set *out)
{
    const pair_set drawn = out->outputs.batches ? read_batches(out) : read_pairs(out);
    if (out->outputs.batches && out->outputs.pairs)
        assert_same_pairs(read_pairs(out), drawn);
    return drawn;
}

const uint32_t *read_levels(const batch_set *out)
{
    return read_output(out, &out->levels, 1);
}

const uint32_t *read_report(const batch_set *out)
{
    return read_output(out, &out->report, HIZ_REPORT_WORDS);
}

void assert_batch_set_unwritten(const batch_set *out)
{
    const guarded *all[] = {&out->commands,   &out->instances, &out->counts,
                            &out->bases,      &out->pairs,     &out->pair_count,
                            &out->workgroups, &out->levels,    &out->report};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        assert_unwritten(read_guarded(all[i]), all[i]->count);
    assert_output_set_unwritten(out->whole);
}
