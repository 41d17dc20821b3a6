/* Turns a verdict for each object into the outputs that the host asked for. */
#include "lib/numbers.h"
#include "lib/outputs.h"
#include "lib/readback.h"

enum { WORD = sizeof(uint32_t) };

static uint32_t tile_size(const hiz_context *context)
{
    return VERDICTS_PER_THREAD * context->gl.limits.group_size;
}

static uint32_t tile_count(const hiz_context *context, const hiz_output_set *set)
{
    return hiz_divide_up(set->count, tile_size(context));
}

/* The verdicts as tile.glsl reads them. */
static hiz_span in_vectors(hiz_span verdicts)
{
    verdicts.objects_per_element = VERDICTS_PER_THREAD;
    verdicts.stride = verdicts.element_bytes = VERDICTS_PER_THREAD * WORD;
    verdicts.count = hiz_divide_up(verdicts.count, VERDICTS_PER_THREAD);
    return verdicts;
}

static hiz_span tally_of(hiz_context *context, const hiz_output_set *set)
{
    return hiz_span_in(&context->scratch[HIZ_SCRATCH_TALLY],
                       hiz_table(TALLY_TILES + tile_count(context, set), WORD));
}

static hiz_status prepare_tally(hiz_context *context, const hiz_output_set *set)
{
    static const uint32_t counters[TALLY_TILES];
    hiz_gl_buffer *tally = &context->scratch[HIZ_SCRATCH_TALLY];
    uint64_t bytes = (uint64_t)tally_of(context, set).count * WORD;
    if (bytes <= tally->size)
        return HIZ_OK;
    HIZ_TRY(hiz_reserve(context, tally, bytes, GL_DYNAMIC_COPY, "hiz tally"));
    hiz_gl_buffer_write(&context->gl, tally->name, 0, sizeof counters, counters);
    return HIZ_OK;
}

hiz_status hiz_outputs_prepare(hiz_context *context, hiz_output_set *set, bool may_be_direct)
{
    bool tallies = set->totals.buffer || set->indices.is_wanted || set->draws.count.buffer;
    set->is_direct =
        may_be_direct && !tallies && !set->mask.buffer && !set->draws.is_wanted && !set->readback;
    set->verdicts = set->results;
    if (set->is_direct)
        return HIZ_OK;

    hiz_gl_buffer *scratch = &context->scratch[HIZ_SCRATCH_VERDICTS];
    hiz_span vectors = in_vectors(hiz_per_object(set->count, WORD));
    HIZ_TRY(
        hiz_reserve(context, scratch, hiz_span_bytes(&vectors), GL_DYNAMIC_COPY, "hiz verdicts"));
    set->verdicts = hiz_span_in(scratch, hiz_per_object(set->count, WORD));
    if (tallies)
        HIZ_TRY(prepare_tally(context, set));
    if (set->readback)
        HIZ_TRY(hiz_readback_reserve(set->readback, set->count));
    return hiz_span_upload(context, &set->draws.templates, HIZ_SCRATCH_TEMPLATES);
}

void hiz_outputs_attach(const hiz_output_set *set, uint32_t view, bool merges, hiz_pass *pass)
{
    uint32_t *job = pass->job;
    job[STORE_VISIBLE_WORD] = !set->is_direct ? HIZ_REASON_VISIBLE << VERDICT_SHIFT | 1U << view
                              : set->format == HIZ_RESULT_VIEW_BITS ? 1U << view
                                                                    : 1;
    job[STORE_REASON_SCALE] =
        set->is_direct ? set->format == HIZ_RESULT_REASON : 1U << VERDICT_SHIFT;
    job[STORE_MERGES] = merges;
    job[STORE_VIEW] = view;
    pass->arrays[0] = set->verdicts;
    pass->readers = set->is_direct ? HIZ_FOR_HOST : HIZ_FOR_KERNELS;
}

static hiz_status emit_results(hiz_context *context, const hiz_output_set *set, hiz_span results)
{
    uint32_t job[RESULTS_WORDS] = {[RESULTS_FORMAT] = set->format};
    hiz_pass pass = {.kernel = hiz_kernel_results,
                     .job = job,
                     .job_words = RESULTS_WORDS,
                     .readers = HIZ_FOR_HOST,
                     .arrays = {set->verdicts, results}};
    return hiz_pass_sweep(context, &pass, set->count, context->gl.limits.group_size);
}

static hiz_status emit_mask(hiz_context *context, const hiz_output_set *set)
{
    uint32_t job[JOB_OWN] = {0};
    hiz_pass pass = {.kernel = hiz_kernel_mask,
                     .job = job,
                     .job_words = JOB_OWN,
                     .readers = HIZ_FOR_HOST,
                     .arrays = {in_vectors(set->verdicts), set->mask}};
    return hiz_pass_sweep(context, &pass, set->count, tile_size(context));
}

/* With no objects there is no group to write a sum. */
static hiz_status zero_if_empty(hiz_context *context, const hiz_output_set *set, hiz_span sums)
{
    if (!sums.buffer || set->count > 0)
        return HIZ_OK;
    return hiz_clear(context, sums, HIZ_FOR_HOST);
}

static hiz_status emit_totals(hiz_context *context, const hiz_output_set *set)
{
    bool orders = set->indices.is_ordered || set->draws.is_ordered;
    if (!orders && !set->totals.buffer)
        return HIZ_OK;
    HIZ_TRY(zero_if_empty(context, set, set->totals));
    hiz_span tally = tally_of(context, set);
    uint32_t job[LIST_WORDS] = {[LIST_TILE_COUNT] = tile_count(context, set),
                                [LIST_HAS_TOTALS] = set->totals.buffer != 0,
                                [LIST_IS_ORDERED] = orders};
    hiz_pass pass = {
        .kernel = hiz_kernel_totals,
        .job = job,
        .job_words = LIST_WORDS,
        .readers = set->totals.buffer ? HIZ_FOR_HOST : HIZ_FOR_KERNELS,
        .arrays = {in_vectors(set->verdicts), tally, set->totals.buffer ? set->totals : tally}};
    return hiz_pass_sweep(context, &pass, set->count, tile_size(context));
}

static hiz_status emit_slots(hiz_context *context, const hiz_output_set *set, const hiz_list *list)
{
    uint32_t job[SLOTS_WORDS] = {[SLOTS_COMMAND_WORDS] = list->items.element_bytes / WORD};
    hiz_pass pass = {.kernel = hiz_kernel_slots,
                     .job = job,
                     .job_words = SLOTS_WORDS,
                     .readers = HIZ_FOR_HOST,
                     .arrays = {set->verdicts, list->items, list->templates}};
    return hiz_pass_sweep(context, &pass, set->count, context->gl.limits.group_size);
}

static hiz_status emit_list(hiz_context *context, const hiz_output_set *set, const hiz_list *list)
{
    if (!list->is_wanted)
        return HIZ_OK;
    if (!list->count.buffer)
        return emit_slots(context, set, list);
    HIZ_TRY(zero_if_empty(context, set, list->count));
    uint32_t job[LIST_WORDS] = {[LIST_TILE_COUNT] = tile_count(context, set),
                                [LIST_IS_ORDERED] = list->is_ordered,
                                [LIST_CAPACITY] = list->items.count,
                                [LIST_BASE] = list->base,
                                [LIST_COMMAND_WORDS] = list->items.element_bytes / WORD};
    hiz_pass pass = {.kernel = hiz_kernel_compact,
                     .variant = list == &set->draws ? LIST_HAS_COMMANDS : 0,
                     .job = job,
                     .job_words = LIST_WORDS,
                     .readers = HIZ_FOR_HOST,
                     .arrays = {in_vectors(set->verdicts), tally_of(context, set), list->count,
                                list->items, list->templates}};
    return hiz_pass_sweep(context, &pass, set->count, tile_size(context));
}

hiz_status hiz_outputs_emit(hiz_context *context, const hiz_output_set *set)
{
    if (set->is_direct)
        return HIZ_OK;
    if (set->readback) {
        HIZ_TRY(emit_results(context, set, hiz_readback_next(set->readback, set->count)));
        if (!context->is_rehearsing)
            HIZ_TRY(hiz_readback_submit(set->readback, set->count, set->tag));
    }
    if (set->results.buffer)
        HIZ_TRY(emit_results(context, set, set->results));
    if (set->mask.buffer)
        HIZ_TRY(emit_mask(context, set));
    HIZ_TRY(emit_totals(context, set));
    HIZ_TRY(emit_list(context, set, &set->indices));
    return emit_list(context, set, &set->draws);
}
