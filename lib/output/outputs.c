#include "lib/output/outputs.h"

#include "lib/base/numbers.h"
#include "lib/core/descriptor.h"
#include "lib/output/readback.h"

#include <inttypes.h>
#include <stddef.h>

enum { LIST_FLAGS = HIZ_LIST_ORDERED | HIZ_LIST_ONE_WORD_COUNT };

static hiz_status read_index_list(hiz_context *context, const hiz_index_list *given,
                                  uint32_t objects, hiz_list *list)
{
    hiz_index_list desc;
    HIZ_TRY(HIZ_READ(context, "outputs.indices", given, &desc));
    HIZ_TRY(hiz_check_flags(context, "outputs.indices.flags", desc.flags, LIST_FLAGS));
    *list = (hiz_list){.items = hiz_table(desc.capacity ? desc.capacity : objects, HIZ_WORD),
                       .count = hiz_list_count(desc.flags),
                       .base = desc.base,
                       .is_wanted = true,
                       .is_ordered = desc.flags & HIZ_LIST_ORDERED};
    HIZ_TRY(hiz_read_output(context, "outputs.indices.indices", desc.indices, &list->items));
    return hiz_read_output(context, "outputs.indices.count", desc.count, &list->count);
}

static hiz_status read_compaction(hiz_context *context, const hiz_draw_list *desc, uint32_t objects,
                                  hiz_list *list)
{
    uint32_t capacity = desc->capacity ? desc->capacity : objects;
    if (!desc->count) {
        HIZ_REQUIRE(context, capacity >= objects,
                    "outputs.draws.capacity is %u, but without a count each of the %u objects "
                    "needs a slot",
                    capacity, objects);
        list->items = hiz_per_object(objects, desc->command_bytes);
        return HIZ_OK;
    }
    if (context->gpu->limits.storage_blocks < 5)
        return HIZ_FAIL(context, HIZ_ERROR_UNSUPPORTED,
                        "outputs.draws.count needs a max_storage_blocks of 5; leave it out to "
                        "have commands copied without compaction");
    list->items = hiz_table(capacity, desc->command_bytes);
    list->count = hiz_list_count(desc->flags);
    list->is_ordered = desc->flags & HIZ_LIST_ORDERED;
    return hiz_read_output(context, "outputs.draws.count", desc->count, &list->count);
}

static hiz_status read_draw_list(hiz_context *context, const hiz_draw_list *given, uint32_t objects,
                                 hiz_list *list)
{
    hiz_draw_list desc;
    HIZ_TRY(HIZ_READ(context, "outputs.draws", given, &desc));
    HIZ_TRY(hiz_check_flags(context, "outputs.draws.flags", desc.flags, LIST_FLAGS));
    HIZ_TRY(hiz_check_command_bytes(context, "outputs.draws", desc.command_bytes));
    *list = (hiz_list){.templates = hiz_per_object(objects, desc.command_bytes), .is_wanted = true};
    HIZ_TRY(read_compaction(context, &desc, objects, list));
    HIZ_TRY(hiz_read_input(context, "outputs.draws.templates", desc.templates, &list->templates));
    HIZ_TRY(hiz_read_output(context, "outputs.draws.commands", desc.commands, &list->items));
    HIZ_REQUIRE(context, !hiz_arrays_overlap(&list->templates, &list->items),
                "outputs.draws.commands overlaps the templates, which would be lost; give it its "
                "own place");
    HIZ_REQUIRE(context, !hiz_arrays_overlap(&list->templates, &list->count),
                "outputs.draws.count overlaps the templates, which would be lost; give it its own "
                "place");
    return HIZ_OK;
}

static hiz_status read_arrays(hiz_context *context, const hiz_outputs *desc, hiz_output_set *set)
{
    set->results = hiz_per_object(set->count, HIZ_WORD);
    set->mask = hiz_table(hiz_divide_up(set->count, 32), HIZ_WORD);
    set->mask.objects_per_element = 32;
    set->totals = hiz_table(1, HIZ_TOTALS_WORDS * HIZ_WORD);
    if (desc->results)
        HIZ_TRY(hiz_read_output(context, "outputs.results", desc->results, &set->results));
    if (desc->mask)
        HIZ_TRY(hiz_read_output(context, "outputs.mask", desc->mask, &set->mask));
    if (desc->totals)
        HIZ_TRY(hiz_read_output(context, "outputs.totals", desc->totals, &set->totals));
    return HIZ_OK;
}

static hiz_status read_instance_outputs(hiz_context *context, const hiz_outputs *desc,
                                        const hiz_output_sizes *sizes, hiz_output_set *set)
{
    if (desc->batches)
        HIZ_TRY(hiz_batches_read(context, desc->batches, sizes, &set->batches));
    if (desc->pairs)
        HIZ_TRY(hiz_pairs_read(context, desc->pairs, sizes, &set->batches, &set->pairs));
    if (desc->levels) {
        HIZ_REQUIRE(context, sizes->has_meshes, "outputs.levels needs objects.meshes");
        set->levels = hiz_per_object(set->count, HIZ_WORD);
        HIZ_TRY(hiz_read_output(context, "outputs.levels", desc->levels, &set->levels));
    }
    if (!desc->report)
        return HIZ_OK;
    set->report = hiz_table(1, HIZ_REPORT_WORDS * HIZ_WORD);
    return hiz_read_output(context, "outputs.report", desc->report, &set->report);
}

hiz_named_array hiz_output_array(const hiz_output_set *set, int index)
{
    static const struct {
        const char *name;
        size_t offset;
    } arrays[HIZ_OUTPUT_ARRAYS] = {
        {"outputs.results", offsetof(hiz_output_set, results)},
        {"outputs.mask", offsetof(hiz_output_set, mask)},
        {"outputs.totals", offsetof(hiz_output_set, totals)},
        {"outputs.indices.indices", offsetof(hiz_output_set, indices.items)},
        {"outputs.indices.count (two words)", offsetof(hiz_output_set, indices.count)},
        {"outputs.draws.commands", offsetof(hiz_output_set, draws.items)},
        {"outputs.draws.count (two words)", offsetof(hiz_output_set, draws.count)},
        {"outputs.batches.commands", offsetof(hiz_output_set, batches.commands)},
        {"outputs.batches.instances", offsetof(hiz_output_set, batches.instances)},
        {"outputs.batches.counts", offsetof(hiz_output_set, batches.counts)},
        {"outputs.batches.bases", offsetof(hiz_output_set, batches.bases)},
        {"outputs.pairs.pairs", offsetof(hiz_output_set, pairs.pairs)},
        {"outputs.pairs.count", offsetof(hiz_output_set, pairs.count)},
        {"outputs.pairs.workgroups", offsetof(hiz_output_set, pairs.workgroups)},
        {"outputs.levels", offsetof(hiz_output_set, levels)},
        {"outputs.report", offsetof(hiz_output_set, report)}};
    return (hiz_named_array){arrays[index].name,
                             (const void *)((const char *)set + arrays[index].offset)};
}

hiz_status hiz_outputs_check_apart(hiz_context *context, const hiz_output_set *set,
                                   const char *name, const hiz_buffer_view *view)
{
    for (int i = 0; hiz_has_buffer(view) && i < HIZ_OUTPUT_ARRAYS; i++) {
        hiz_named_array other = hiz_output_array(set, i);
        HIZ_REQUIRE(context, other.view == view || !hiz_arrays_overlap(other.view, view),
                    "%s overlaps %s in buffer %" PRIu64 "; give each its own place", name,
                    other.name, view->buffer.handle);
    }
    return HIZ_OK;
}

hiz_status hiz_outputs_read(hiz_context *context, const hiz_outputs *given,
                            const hiz_output_sizes *sizes, hiz_output_set *set)
{
    uint32_t count = sizes->objects;
    hiz_outputs desc;
    HIZ_TRY(HIZ_READ(context, "outputs", given, &desc));
    HIZ_TRY(hiz_check_choice(context, "outputs.result_format", desc.result_format, 0,
                             HIZ_RESULT_VIEW_BITS, "HIZ_RESULT_"));
    HIZ_REQUIRE(context,
                desc.results || desc.mask || desc.totals || desc.indices || desc.draws ||
                    desc.readback || desc.batches || desc.pairs || desc.levels || desc.report,
                "outputs asks for nothing; set results, mask, totals, indices, draws, readback, "
                "batches, pairs, levels or report");
    *set = (hiz_output_set){
        .count = count, .format = desc.result_format, .tag = desc.tag, .readback = desc.readback};
    HIZ_TRY(read_arrays(context, &desc, set));
    if (desc.indices)
        HIZ_TRY(read_index_list(context, desc.indices, count, &set->indices));
    if (desc.draws)
        HIZ_TRY(read_draw_list(context, desc.draws, count, &set->draws));
    HIZ_TRY(read_instance_outputs(context, &desc, sizes, set));
    for (int i = 0; i < HIZ_OUTPUT_ARRAYS; i++) {
        hiz_named_array array = hiz_output_array(set, i);
        HIZ_TRY(hiz_outputs_check_apart(context, set, array.name, array.view));
    }
    return desc.readback ? hiz_readback_check(context, desc.readback) : HIZ_OK;
}
