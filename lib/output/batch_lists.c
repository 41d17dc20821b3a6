#include "lib/output/batch_lists.h"

#include "lib/core/descriptor.h"

/* One workgroup loops over the groups to write their counts. */
enum { MAX_GROUPS = 1 << 20 };

hiz_status hiz_check_command_bytes(hiz_context *context, const char *name, uint32_t bytes)
{
    HIZ_REQUIRE(context, bytes >= 16 && bytes <= 256 && bytes % HIZ_WORD == 0,
                "%s.command_bytes is %u; give 16, 20, or a multiple of 4 up to 256", name, bytes);
    return HIZ_OK;
}

static hiz_status read_groups(hiz_context *context, const hiz_batch_list *desc,
                              hiz_batches *batches)
{
    uint32_t group_count = desc->group_count ? desc->group_count : 1;
    HIZ_REQUIRE(context, !desc->groups == !desc->group_ranges,
                "give both of outputs.batches.groups and group_ranges, or neither");
    HIZ_REQUIRE(context, desc->groups || group_count == 1,
                "outputs.batches.group_count is %u, which needs groups", group_count);
    HIZ_REQUIRE(context, desc->counts || !desc->groups,
                "outputs.batches.groups needs counts; without those, sort the templates instead");
    if (!desc->counts)
        return HIZ_OK;
    HIZ_TRY(hiz_require_storage_blocks(context, "outputs.batches.counts", 8));
    if (group_count > MAX_GROUPS)
        return HIZ_FAIL(context, HIZ_ERROR_LIMIT,
                        "outputs.batches.group_count is %u, past the limit of %d", group_count,
                        MAX_GROUPS);
    batches->counts = hiz_table(group_count, HIZ_WORD);
    HIZ_TRY(hiz_read_output(context, "outputs.batches.counts", desc->counts, &batches->counts));
    if (!desc->groups)
        return HIZ_OK;
    batches->groups = hiz_per_object(batches->templates.count, HIZ_WORD);
    batches->group_ranges = hiz_table(group_count, HIZ_RANGE_BYTES);
    HIZ_TRY(hiz_read_input(context, "outputs.batches.groups", desc->groups, &batches->groups));
    return hiz_read_input(context, "outputs.batches.group_ranges", desc->group_ranges,
                          &batches->group_ranges);
}

static hiz_status read_bases(hiz_context *context, const hiz_batch_list *desc, hiz_batches *batches)
{
    HIZ_REQUIRE(context, !desc->bases || !desc->instance_ranges,
                "outputs.batches has both bases and instance_ranges; give one");
    if (desc->bases) {
        batches->bases = hiz_table(batches->templates.count, HIZ_WORD);
        return hiz_read_output(context, "outputs.batches.bases", desc->bases, &batches->bases);
    }
    if (desc->instance_ranges) {
        batches->instance_ranges = hiz_per_object(batches->templates.count, HIZ_RANGE_BYTES);
        return hiz_read_input(context, "outputs.batches.instance_ranges", desc->instance_ranges,
                              &batches->instance_ranges);
    }
    if (context->gpu->limits.has_base_instance)
        return HIZ_OK;
    return HIZ_FAIL(context, HIZ_ERROR_UNSUPPORTED,
                    "this driver's baseInstance must be 0; give outputs.batches.bases or "
                    "instance_ranges");
}

hiz_status hiz_batches_read(hiz_context *context, const hiz_batch_list *given,
                            const hiz_output_sizes *sizes, hiz_batches *batches)
{
    hiz_batch_list desc;
    HIZ_TRY(HIZ_READ(context, "outputs.batches", given, &desc));
    HIZ_REQUIRE(context, sizes->has_meshes, "outputs.batches needs objects.meshes");
    HIZ_TRY(hiz_check_command_bytes(context, "outputs.batches", desc.command_bytes));
    *batches = (hiz_batches){.is_wanted = true,
                             .templates = hiz_per_object(sizes->templates, desc.command_bytes),
                             .commands = hiz_table(sizes->templates, desc.command_bytes),
                             .instances =
                                 hiz_table(desc.capacity ? desc.capacity : sizes->items, HIZ_WORD)};
    HIZ_TRY(read_groups(context, &desc, batches));
    HIZ_TRY(read_bases(context, &desc, batches));
    HIZ_TRY(
        hiz_read_input(context, "outputs.batches.templates", desc.templates, &batches->templates));
    HIZ_TRY(
        hiz_read_output(context, "outputs.batches.commands", desc.commands, &batches->commands));
    return hiz_read_output(context, "outputs.batches.instances", desc.instances,
                           &batches->instances);
}

hiz_status hiz_pairs_read(hiz_context *context, const hiz_pair_list *given,
                          const hiz_output_sizes *sizes, const hiz_batches *batches,
                          hiz_pairs *pairs)
{
    hiz_pair_list desc;
    HIZ_TRY(HIZ_READ(context, "outputs.pairs", given, &desc));
    HIZ_REQUIRE(context, sizes->has_clusters, "outputs.pairs needs objects.meshes.clusters");
    HIZ_TRY(hiz_check_flags(context, "outputs.pairs.flags", desc.flags, HIZ_LIST_ONE_WORD_COUNT));
    uint32_t capacity = desc.capacity ? desc.capacity : sizes->items;
    HIZ_REQUIRE(context, capacity >= batches->instances.count || capacity >= sizes->items,
                "outputs.pairs.capacity is %u, but the batches may hold %u; give at least that",
                capacity, batches->instances.count);
    *pairs =
        (hiz_pairs){.is_wanted = true,
                    .pairs = hiz_table(capacity, 2 * HIZ_WORD),
                    .count = hiz_list_count(desc.flags),
                    .pairs_per_workgroup = desc.pairs_per_workgroup ? desc.pairs_per_workgroup : 1};
    HIZ_TRY(hiz_read_output(context, "outputs.pairs.pairs", desc.pairs, &pairs->pairs));
    HIZ_TRY(hiz_read_output(context, "outputs.pairs.count", desc.count, &pairs->count));
    if (!desc.workgroups)
        return HIZ_OK;
    pairs->workgroups = hiz_table(1, 3 * HIZ_WORD);
    return hiz_read_output(context, "outputs.pairs.workgroups", desc.workgroups,
                           &pairs->workgroups);
}

bool hiz_batch_inputs_overlap(const hiz_batches *batches, const hiz_buffer_view *view)
{
    return hiz_arrays_overlap(&batches->templates, view) ||
           hiz_arrays_overlap(&batches->groups, view) ||
           hiz_arrays_overlap(&batches->group_ranges, view) ||
           hiz_arrays_overlap(&batches->instance_ranges, view);
}

hiz_status hiz_batches_upload(hiz_context *context, hiz_batches *batches)
{
    HIZ_TRY(hiz_array_upload(context, &batches->templates, HIZ_SCRATCH_BATCH_TEMPLATES));
    HIZ_TRY(hiz_array_upload(context, &batches->groups, HIZ_SCRATCH_GROUPS));
    HIZ_TRY(hiz_array_upload(context, &batches->group_ranges, HIZ_SCRATCH_GROUP_RANGES));
    return hiz_array_upload(context, &batches->instance_ranges, HIZ_SCRATCH_INSTANCE_RANGES);
}
