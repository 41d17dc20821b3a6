#include "lib/query/history.h"

#include "lib/base/numbers.h"
#include "lib/core/call.h"
#include "lib/output/emit.h"

HIZ_KERNEL(history);

/* The GPU stamps the history with a replay's serial number, so a later query can tell if it ran. */
typedef struct {
    uint32_t serial;
    uint32_t count; /* of its objects; 0 once a query has followed it */
    bool is_per_view;
} replay_state;

struct hiz_history {
    hiz_context *context;
    hiz_buffer seen;     /* the stamp, then the views that last saw each object */
    hiz_buffer replayed; /* the last replay's packed results */
    uint32_t views;      /* that the last query asked about */
    replay_state last_replay;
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
    hiz_gpu_release_buffer(history->context->gpu, &history->seen);
    hiz_gpu_release_buffer(history->context->gpu, &history->replayed);
    hiz_handle_free(history->context, history);
}

/* Both buffers keep their contents, since objects may be added between a replay and its query. */
hiz_status hiz_history_prepare(hiz_context *context, hiz_history *history, uint32_t count)
{
    HIZ_REQUIRE(context, history->context == context,
                "desc.history was made from another hiz_context");
    HIZ_TRY(hiz_gpu_grow(context->gpu, &history->seen, (uint64_t)(count + 1) * HIZ_WORD,
                         "hiz history"));
    return hiz_gpu_grow(context->gpu, &history->replayed, hiz_packed_bytes(count), "hiz history");
}

static hiz_buffer_view replayed_results(const hiz_history *history, uint32_t count)
{
    return hiz_in_buffer(&history->replayed, hiz_per_object(count, HIZ_WORD));
}

static hiz_status append_pass(const hiz_history *history, const hiz_query *query,
                              replay_state replay, bool is_replay)
{
    hiz_context *context = history->context;
    uint32_t count = query->objects.count;
    hiz_buffer_view seen = hiz_in_buffer(&history->seen, hiz_per_object(count, HIZ_WORD));
    seen.offset = HIZ_WORD;
    hiz_history_parameters parameters = {.is_replay = is_replay,
                                         .has_live_count = query->objects.live_count.count != 0,
                                         .serial = replay.serial,
                                         .replayed_count = replay.count,
                                         .is_per_view = replay.is_per_view};
    hiz_pass pass = {&history_kernel, HIZ_PARAMETERS(parameters),
                     .arrays = {hiz_writing(replayed_results(history, count)), hiz_writing(seen),
                                hiz_writing(hiz_in_buffer(&history->seen, hiz_table(1, HIZ_WORD))),
                                is_replay ? hiz_reading(query->objects.live_count)
                                          : hiz_writing(query->outputs.packed)}};
    return hiz_dispatch_chunked(context, &pass, count, context->gpu->limits.workgroup_size);
}

hiz_status hiz_history_append_update(const hiz_query *query)
{
    const hiz_history *history = query->desc.history;
    return append_pass(history, query, history->last_replay, false);
}

void hiz_history_end_frame(const hiz_query *query)
{
    query->desc.history->last_replay.count = 0;
    query->desc.history->views = query->desc.view_mask;
}

static hiz_status replay(hiz_history *history, const hiz_query_desc *desc)
{
    hiz_context *context = history->context;
    hiz_query query;
    HIZ_TRY(hiz_query_read(context, desc, &query));
    HIZ_REQUIRE(context, !query.desc.history || query.desc.history == history,
                "desc.history is another history; give this one or NULL");
    HIZ_TRY(hiz_history_prepare(context, history, query.objects.count));
    HIZ_TRY(hiz_array_upload(context, &query.objects.live_count, HIZ_SCRATCH_LIVE_COUNT));
    query.outputs.packed = replayed_results(history, query.objects.count);
    query.outputs.views = history->views;
    query.outputs.drops_overflow = true;
    HIZ_TRY(hiz_outputs_prepare(context, &query.outputs, HIZ_DIRECT_NONE));

    replay_state state = {hiz_next_serial(history->last_replay.serial), query.objects.count,
                          query.outputs.format == HIZ_RESULT_VIEW_BITS};
    HIZ_TRY(append_pass(history, &query, state, true));
    HIZ_TRY(hiz_outputs_append(context, &query.outputs));
    HIZ_TRY(hiz_outputs_submit(context, &query.outputs));
    history->last_replay = state;
    return HIZ_OK;
}

hiz_status hiz_history_replay(hiz_history *history, const hiz_query_desc *desc)
{
    return HIZ_CALL(history, history->context, replay(history, desc));
}
