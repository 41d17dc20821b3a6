/* Two-phase culling: two words for each object, which history.comp explains. */
#include "lib/numbers.h"
#include "lib/query.h"

#include <stdlib.h>

enum { WORD = sizeof(uint32_t) };

struct hiz_history {
    hiz_context *context;
    hiz_gl_buffer seen; /* after the stamp */
    hiz_gl_buffer verdicts;
    uint32_t views; /* that the last query asked about */
    /* Of the last replay. The stamp tells the GPU whether it ran. */
    uint32_t serial;
    uint32_t replayed; /* objects that it covered; 0 once a query has followed it */
    bool is_per_view;
};

static hiz_status create(hiz_context *context, hiz_history **history)
{
    HIZ_REQUIRE(context, history, "history is NULL; pass where the handle should go");
    *history = hiz_handle_allocate(context, sizeof **history);
    if (!*history)
        return HIZ_ERROR_MEMORY;
    (*history)->context = context;
    (*history)->views = 1;
    return HIZ_OK;
}

hiz_status hiz_history_create(hiz_context *context, hiz_history **history)
{
    if (history)
        *history = NULL;
    return HIZ_CALL(context, context, create(context, history));
}

void hiz_history_destroy(hiz_history *history)
{
    if (!history)
        return;
    if (!history->context->is_lost) {
        hiz_gl_buffer_destroy(&history->context->gl, &history->seen);
        hiz_gl_buffer_destroy(&history->context->gl, &history->verdicts);
    }
    hiz_handle_free(history->context, history);
}

/* The old words come along, since objects may be added between a replay and its query. */
static hiz_status grow(hiz_context *context, hiz_gl_buffer *words, uint64_t size)
{
    if (size <= words->size)
        return HIZ_OK;
    hiz_gl *gl = &context->gl;
    hiz_gl_buffer old = *words, grown = {.size = old.size};
    hiz_status status = hiz_reserve(context, &grown, size, GL_DYNAMIC_COPY, "hiz history");
    void *zeros = status == HIZ_OK ? calloc(1, grown.size - old.size) : NULL;
    if (zeros) {
        if (old.size)
            hiz_gl_buffer_copy(gl, old.name, 0, grown.name, 0, old.size);
        hiz_gl_buffer_write(gl, grown.name, old.size, grown.size - old.size, zeros);
        *words = grown;
    } else if (status == HIZ_OK) {
        status = HIZ_FAIL(context, HIZ_ERROR_MEMORY, "out of memory while growing a history");
    }
    hiz_gl_restore(gl); /* a binding that is to be put back might be the old buffer */
    hiz_gl_buffer_destroy(gl, zeros ? &old : &grown);
    free(zeros);
    return status;
}

hiz_status hiz_history_prepare(hiz_context *context, hiz_history *history, uint32_t count)
{
    HIZ_REQUIRE(context, history->context == context,
                "desc.history was made from another hiz_context");
    HIZ_TRY(grow(context, &history->seen, (uint64_t)(count + 1) * WORD));
    return grow(context, &history->verdicts, hiz_verdict_bytes(count));
}

static hiz_span replayed_verdicts(const hiz_history *history, uint32_t count)
{
    return hiz_span_in(&history->verdicts, hiz_per_object(count, WORD));
}

static hiz_status run_pass(const hiz_history *history, const hiz_query *query, bool is_replay)
{
    hiz_context *context = history->context;
    uint32_t count = query->objects.count;
    bool reads_live_count = is_replay && query->objects.live_count.count;
    hiz_span seen = hiz_span_in(&history->seen, hiz_per_object(count, WORD));
    seen.offset = WORD;
    uint32_t job[HISTORY_WORDS] = {[OBJECTS_HAS_LIVE_COUNT] = reads_live_count,
                                   [HISTORY_IS_REPLAY] = is_replay,
                                   [HISTORY_REPLAYED] = history->replayed,
                                   [HISTORY_IS_PER_VIEW] = history->is_per_view,
                                   [HISTORY_SERIAL] = history->serial};
    hiz_pass pass = {
        .kernel = hiz_kernel_history,
        .job = job,
        .job_words = HISTORY_WORDS,
        .readers = HIZ_FOR_KERNELS,
        .arrays = {replayed_verdicts(history, count), seen,
                   hiz_span_in(&history->seen, hiz_table(1, WORD)),
                   reads_live_count ? query->objects.live_count : query->outputs.verdicts}};
    return hiz_pass_sweep(context, &pass, count, context->gl.limits.group_size);
}

hiz_status hiz_history_update(hiz_history *history, const hiz_query *query)
{
    HIZ_TRY(run_pass(history, query, false));
    if (!history->context->is_rehearsing) {
        history->replayed = 0;
        history->views = query->desc.view_mask;
    }
    return HIZ_OK;
}

static hiz_status hand_out(hiz_history *history, const hiz_query *query)
{
    HIZ_TRY(run_pass(history, query, true));
    return hiz_outputs_emit(history->context, &query->outputs);
}

static hiz_status replay(hiz_history *history, const hiz_query_desc *desc)
{
    hiz_context *context = history->context;
    hiz_query query;
    HIZ_TRY(hiz_query_read(context, desc, &query));
    HIZ_REQUIRE(context, !query.desc.history || query.desc.history == history,
                "desc.history is another history; give this one or NULL");
    HIZ_TRY(hiz_history_prepare(context, history, query.objects.count));
    HIZ_TRY(hiz_span_upload(context, &query.objects.live_count, HIZ_SCRATCH_LIVE_COUNT));
    query.outputs.verdicts = replayed_verdicts(history, query.objects.count);
    query.outputs.views = history->views;
    query.outputs.drops_overflow = true;
    HIZ_TRY(hiz_outputs_prepare(context, &query.outputs, HIZ_NO_SHORTCUT));
    context->is_rehearsing = true;
    HIZ_TRY(hand_out(history, &query));
    HIZ_TRY(hiz_end_rehearsal(context));
    history->serial = hiz_next_serial(history->serial);
    history->replayed = query.objects.count;
    history->is_per_view = query.outputs.format == HIZ_RESULT_VIEW_BITS;
    return hand_out(history, &query);
}

hiz_status hiz_history_replay(hiz_history *history, const hiz_query_desc *desc)
{
    return HIZ_CALL(history, history->context, replay(history, desc));
}
