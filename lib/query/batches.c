#include "lib/query/batches.h"

HIZ_KERNEL(count);
HIZ_KERNEL(commands);
HIZ_KERNEL(scatter);
HIZ_KERNEL(store_levels);
HIZ_KERNEL(report);

static hiz_status append_commands(hiz_context *context, hiz_pass pass, const hiz_batches *batches)
{
    pass.kernel = &commands_kernel;
    pass.arrays[COMMANDS_TEMPLATES_BINDING] = hiz_reading(batches->templates);
    pass.arrays[COMMANDS_BINDING] = hiz_writing(batches->commands);
    hiz_pass_may_use(&pass, COMMANDS_BASES_BINDING, hiz_writing(batches->bases),
                     COMMANDS_HAVE_BASES);
    hiz_pass_may_use(&pass, COMMANDS_BASES_BINDING, hiz_reading(batches->instance_ranges),
                     COMMANDS_HAVE_RANGES);
    hiz_pass_may_use(&pass, COMMANDS_COUNTS_BINDING, hiz_writing(batches->counts),
                     COMMANDS_ARE_COMPACTED);
    hiz_pass_may_use(&pass, COMMANDS_GROUPS_BINDING, hiz_reading(batches->groups),
                     COMMANDS_HAVE_GROUPS);
    hiz_pass_may_use(&pass, COMMANDS_GROUP_RANGES_BINDING, hiz_reading(batches->group_ranges),
                     COMMANDS_HAVE_GROUPS);
    /* With no templates, there is no workgroup that could write the counts. */
    if (batches->templates.count == 0 && hiz_has_buffer(&batches->counts))
        HIZ_TRY(hiz_dispatch_clear(context, batches->counts));
    return hiz_dispatch_chunked(context, &pass, batches->templates.count, QUERY_THREADS);
}

/* A counting sort of the items by their batch. */
static hiz_status append_items(hiz_context *context, const hiz_pass *common,
                               const hiz_object_set *objects, const hiz_output_set *outputs,
                               const hiz_phase *phase)
{
    const hiz_batches *batches = &outputs->batches;
    hiz_pass pass = *common;
    pass.kernel = &count_kernel;
    pass.variant =
        (batches->is_wanted ? ITEMS_HAVE_BATCHES : 0) | (phase->is_replay ? ITEMS_ARE_REPLAYED : 0);
    if (hiz_has_cluster_items(objects, outputs)) {
        pass.variant |= ITEMS_ARE_CLUSTERS;
        pass.workgroups = &objects->workspace.workgroups;
        hiz_pass_notes_clusters(&pass, phase);
    } else {
        pass.arrays[ITEMS_RESULTS_BINDING] = hiz_writing(outputs->packed);
    }
    HIZ_TRY(hiz_dispatch_chunked(context, &pass, objects->count, QUERY_THREADS));
    if (batches->is_wanted)
        HIZ_TRY(append_commands(context, *common, batches));

    pass.kernel = &scatter_kernel;
    hiz_pass_may_use(&pass, SCATTER_INSTANCES_BINDING, hiz_writing(batches->instances),
                     ITEMS_HAVE_BATCHES);
    hiz_pass_may_use(&pass, SCATTER_PAIRS_BINDING, hiz_writing(outputs->pairs.pairs),
                     ITEMS_HAVE_PAIRS);
    return hiz_dispatch_chunked(context, &pass, objects->count, QUERY_THREADS);
}

static hiz_status append_store_levels(hiz_context *context, hiz_pass pass, hiz_buffer_view levels)
{
    pass.kernel = &store_levels_kernel;
    pass.arrays[1] = hiz_writing(levels);
    return hiz_dispatch_chunked(context, &pass, levels.count, QUERY_THREADS);
}

static hiz_status append_report(hiz_context *context, hiz_pass pass, const hiz_output_set *outputs)
{
    pass.kernel = &report_kernel;
    pass.arrays[1] = hiz_writing(outputs->report);
    pass.arrays[2] = hiz_writing(outputs->pairs.count);
    pass.arrays[3] = hiz_writing(outputs->pairs.workgroups);
    return hiz_dispatch_workgroups(context, &pass, 1, 1, 1);
}

hiz_status hiz_batches_append(hiz_context *context, const hiz_object_set *objects,
                              const hiz_output_set *outputs, const hiz_phase *phase)
{
    if (!hiz_is_selected(objects))
        return HIZ_OK;
    const hiz_batches *batches = &outputs->batches;
    const hiz_pairs *pairs = &outputs->pairs;
    hiz_batch_parameters parameters = {.workspace = objects->workspace.layout,
                                       .last_replay = phase->last_replay,
                                       .capacity = batches->instances.count,
                                       .command_words = batches->commands.element_bytes / HIZ_WORD,
                                       .template_count = batches->templates.count,
                                       .group_count = batches->counts.count,
                                       .pair_capacity = pairs->pairs.count,
                                       .pairs_per_workgroup = pairs->pairs_per_workgroup,
                                       .count_words = pairs->count.element_bytes / HIZ_WORD,
                                       .has_workgroups = hiz_has_buffer(&pairs->workgroups),
                                       .has_report = hiz_has_buffer(&outputs->report)};
    const hiz_pass common = {HIZ_PARAMETERS(parameters),
                             .arrays[WORKSPACE_BINDING] = hiz_writing(objects->workspace.words)};
    if (hiz_outputs_have_items(outputs))
        HIZ_TRY(append_items(context, &common, objects, outputs, phase));
    if (outputs->levels.element_bytes)
        HIZ_TRY(append_store_levels(context, common, outputs->levels));
    return pairs->is_wanted || parameters.has_report ? append_report(context, common, outputs)
                                                     : HIZ_OK;
}

bool hiz_batches_may_drop_instances(const hiz_object_set *objects, const hiz_output_set *outputs)
{
    const hiz_batches *batches = &outputs->batches;
    return batches->is_wanted && !hiz_has_cluster_items(objects, outputs) &&
           (batches->instances.count < objects->count || batches->groups.element_bytes ||
            batches->instance_ranges.element_bytes);
}
