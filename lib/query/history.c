#include "lib/query/history.h"

#include "lib/base/numbers.h"
#include "lib/core/call.h"
#include "lib/output/emit.h"

HIZ_KERNEL(history);
HIZ_KERNEL(replay);

struct hiz_history {
    hiz_context *context;
    hiz_buffer pages;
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

hiz_status hiz_replay_prepare(hiz_history *history, hiz_query *query)
{
    hiz_context *context = history->context;
    hiz_output_set *outputs = &query->outputs;
    hiz_buffer_view *live_count = &query->objects.live_count;
    outputs->views = history->views;
    outputs->drops_overflow = true;
    HIZ_TRY(hiz_history_prepare(context, history, outputs->count));
    HIZ_TRY(hiz_array_upload(context, live_count, HIZ_SCRATCH_LIVE_COUNT));
    HIZ_TRY(hiz_outputs_prepare(context, outputs, hiz_direct_ways(context, query)));

    hiz_history_parameters parameters = {.last_replay = next_replay(history, query)};
    hiz_pass pass = {&replay_kernel, HIZ_PARAMETERS(parameters)};
    pass.arrays[HISTORY_PAGES_BINDING] = hiz_writing(pages_of(history, outputs->count));
    if (live_count->count) {
        pass.variant |= OBJECTS_HAVE_LIVE_COUNT;
        pass.arrays[OBJECTS_LIVE_BINDING(context->gpu->limits.storage_blocks)] =
            hiz_reading(*live_count);
    }
    parameters.store = hiz_pass_stores_results(&pass, outputs, false);
    HIZ_TRY(hiz_outputs_append_source(context, outputs, &pass, context->gpu->limits.workgroup_size,
                                      &parameters.list));
    HIZ_TRY(hiz_outputs_append(context, outputs));
    return hiz_outputs_drop_overflow_later(outputs)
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
