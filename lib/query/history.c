#include "lib/query/history.h"

#include "lib/base/numbers.h"
#include "lib/core/call.h"
#include "lib/output/emit.h"
#include "lib/query/batches.h"

HIZ_KERNEL(history);
HIZ_KERNEL(replay);

struct hiz_history {
    hiz_context *context;
    hiz_buffer pages;
    hiz_cluster_history clusters;
    uint32_t views; /* that the last query asked about */
    hiz_last_replay_parameters last_replay;
};

hiz_status hiz_history_create(hiz_context *context, hiz_history **history)
{
    HIZ_TRY(hiz_handle_allocate(context, "history", sizeof **history, history));
    (*history)->views = 1;
    return HIZ_OK;
}

void hiz_history_destroy(hiz_history *history)
{
    if (!history)
        return;
    hiz_gpu_release_buffer(history->context->gpu, &history->pages);
    hiz_gpu_release_buffer(history->context->gpu, &history->clusters.entries);
    hiz_gpu_release_buffer(history->context->gpu, &history->clusters.bits);
    hiz_handle_free(history->context, history);
}

static hiz_buffer_view pages_of(const hiz_history *history, uint32_t count)
{
    hiz_buffer_view pages = hiz_table(hiz_divide_up(count, HISTORY_PAGE_OBJECTS),
                                      (HISTORY_HEADER_WORDS + HISTORY_PAGE_OBJECTS) * HIZ_WORD);
    pages.objects_per_element = HISTORY_PAGE_OBJECTS;
    return hiz_in_buffer(&history->pages, pages);
}

/* The pages keep their contents, since objects may be added between a replay and its query. */
hiz_status hiz_history_prepare(hiz_context *context, hiz_history *history, uint32_t count)
{
    HIZ_REQUIRE(context, history->context == context,
                "desc.history was made from another hiz_context");
    hiz_buffer_view pages = pages_of(history, count);
    return hiz_gpu_grow(context->gpu, &history->pages, hiz_array_bytes(&pages), "hiz history");
}

hiz_last_replay_parameters hiz_pass_updates_history(hiz_pass *pass, const hiz_query *query)
{
    const hiz_history *history = query->desc.history;
    pass->variant |= QUERY_HAS_HISTORY;
    pass->arrays[QUERY_HISTORY_BINDING] = hiz_writing(pages_of(history, query->objects.count));
    return history->last_replay;
}

static hiz_status append_update(const hiz_history *history, const hiz_output_set *outputs,
                                uint32_t variant)
{
    hiz_context *context = history->context;
    hiz_history_parameters parameters = {.last_replay = history->last_replay};
    hiz_pass pass = {&history_kernel, variant, HIZ_PARAMETERS(parameters)};
    pass.arrays[STORE_BINDING] = hiz_writing(outputs->packed);
    pass.arrays[HISTORY_PAGES_BINDING] = hiz_writing(pages_of(history, outputs->count));
    return hiz_dispatch_chunked(context, &pass, outputs->count,
                                context->gpu->limits.workgroup_size);
}

hiz_status hiz_history_append_update(const hiz_query *query)
{
    return append_update(query->desc.history, &query->outputs, 0);
}

hiz_phase hiz_second_phase(hiz_history *history)
{
    return history ? (hiz_phase){&history->clusters, .last_replay = history->last_replay}
                   : (hiz_phase){0};
}

void hiz_history_end_frame(const hiz_query *query)
{
    query->desc.history->last_replay.count = 0;
    query->desc.history->views = query->desc.view_mask;
}

static hiz_last_replay_parameters next_replay(const hiz_history *history, const hiz_query *query)
{
    return (hiz_last_replay_parameters){.serial = hiz_next_serial(history->last_replay.serial),
                                        .count = query->objects.count,
                                        .is_per_view =
                                            query->outputs.format == HIZ_RESULT_VIEW_BITS};
}

static hiz_status append_replay(const hiz_history *history, const hiz_query *query)
{
    hiz_context *context = history->context;
    const hiz_output_set *outputs = &query->outputs;
    hiz_history_parameters parameters = {.last_replay = next_replay(history, query)};
    hiz_pass pass = {&replay_kernel, HIZ_PARAMETERS(parameters)};
    pass.arrays[HISTORY_PAGES_BINDING] = hiz_writing(pages_of(history, outputs->count));
    hiz_pass_reads_selection(context, &pass, &query->objects);
    parameters.store = hiz_pass_stores_results(&pass, outputs, false);
    return hiz_outputs_append_source(context, outputs, &pass, context->gpu->limits.workgroup_size,
                                     &parameters.list);
}

hiz_status hiz_replay_prepare(hiz_history *history, hiz_query *query)
{
    hiz_context *context = history->context;
    hiz_object_set *objects = &query->objects;
    hiz_output_set *outputs = &query->outputs;
    const hiz_phase phase = {&history->clusters, next_replay(history, query), .is_replay = true};
    bool has_clusters = hiz_has_cluster_items(objects, outputs);
    outputs->views = history->views;
    outputs->drops_overflow = true;
    HIZ_TRY(hiz_history_prepare(context, history, outputs->count));
    HIZ_TRY(hiz_objects_upload_untested(context, objects));
    HIZ_TRY(hiz_outputs_prepare(context, outputs, hiz_direct_ways(context, query)));
    bool lists_drop = hiz_outputs_drop_overflow_later(outputs);
    HIZ_REQUIRE(context, !lists_drop || !outputs->batches.is_wanted || has_clusters,
                "in a replay with outputs.batches, the capacity of indices and draws must hold all "
                "%u objects",
                outputs->count);

    HIZ_TRY(hiz_selection_append(context, objects, outputs));
    HIZ_TRY(append_replay(history, query));
    if (has_clusters)
        HIZ_TRY(hiz_clusters_append_expansion(context, objects, outputs, &phase));
    HIZ_TRY(hiz_batches_append(context, objects, outputs, &phase));
    HIZ_TRY(hiz_outputs_append(context, outputs));
    return lists_drop || hiz_batches_may_drop_instances(objects, outputs)
               ? append_update(history, outputs, HISTORY_FOLLOWS_REPLAY)
               : HIZ_OK;
}

static hiz_status replay(hiz_history *history, const hiz_query_desc *desc)
{
    hiz_context *context = history->context;
    hiz_query query;
    HIZ_TRY(hiz_query_read(context, desc, &query));
    HIZ_REQUIRE(context, !query.desc.history || query.desc.history == history,
                "desc.history is another history; give this one or NULL");
    HIZ_TRY(hiz_replay_prepare(history, &query));
    HIZ_TRY(hiz_outputs_submit(context, &query.outputs));
    history->last_replay = next_replay(history, &query);
    return HIZ_OK;
}

hiz_status hiz_history_replay(hiz_history *history, const hiz_query_desc *desc)
{
    return HIZ_CALL(history, history->context, replay(history, desc));
}
