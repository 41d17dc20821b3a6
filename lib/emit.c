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

uint64_t hiz_verdict_bytes(uint32_t count)
{
    hiz_span vectors = in_vectors(hiz_per_object(count, WORD));
    return hiz_span_bytes(&vectors);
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

/* The last group of a pass zeroes the tally's counters. If the pass takes several dispatches,
 * conditional rendering may drop just the later ones, so copies zero the counters too. */
static hiz_status sweep_with_tally(hiz_context *context, const hiz_pass *pass, uint32_t count,
                                   uint32_t objects_per_group)
{
    HIZ_TRY(hiz_pass_sweep(context, pass, count, objects_per_group));
    if (context->is_rehearsing ||
        count <= hiz_objects_per_dispatch(context, pass, objects_per_group))
        return HIZ_OK;
    GLuint tally = context->scratch[HIZ_SCRATCH_TALLY].name;
    hiz_gl_buffer_copy(&context->gl, tally, TALLY_ZEROS * WORD, tally, 0, TALLY_ZEROS * WORD);
    hiz_gl_buffer_copy(&context->gl, tally, TALLY_ZEROS * WORD, tally, TALLY_CURSOR * WORD, WORD);
    return HIZ_OK;
}

static const hiz_list *only_list(const hiz_output_set *set)
{
    return set->draws.is_wanted ? &set->draws : &set->indices;
}

static uint32_t fitting_shortcut(const hiz_output_set *set)
{
    int wanted = (set->results.buffer != 0) + set->indices.is_wanted + set->draws.is_wanted;
    if (wanted != 1 || set->totals.buffer || set->mask.buffer || set->readback)
        return HIZ_NO_SHORTCUT;
    if (set->results.buffer)
        return HIZ_SHORTCUT_TO_RESULTS;
    const hiz_list *list = only_list(set);
    bool can_append = set->count > 0 && list->count.buffer && !list->is_ordered &&
                      list->items.element_bytes <= APPEND_MOST_COMMAND_WORDS * WORD;
    return can_append ? HIZ_SHORTCUT_TO_LIST : HIZ_NO_SHORTCUT;
}

hiz_status hiz_outputs_prepare(hiz_context *context, hiz_output_set *set, uint32_t shortcuts)
{
    set->shortcut = shortcuts & fitting_shortcut(set);
    if (set->shortcut) {
        set->verdicts = set->results;
    } else if (!set->verdicts.buffer) {
        hiz_gl_buffer *scratch = &context->scratch[HIZ_SCRATCH_VERDICTS];
        HIZ_TRY(hiz_reserve(context, scratch, hiz_verdict_bytes(set->count), GL_DYNAMIC_COPY,
                            "hiz verdicts"));
        set->verdicts = hiz_span_in(scratch, hiz_per_object(set->count, WORD));
    }
    if (set->totals.buffer || set->indices.is_wanted || set->draws.count.buffer)
        HIZ_TRY(prepare_tally(context, set));
    if (set->readback)
        HIZ_TRY(hiz_readback_reserve(set->readback, set->count));
    return hiz_span_upload(context, &set->draws.templates, HIZ_SCRATCH_TEMPLATES);
}

void hiz_outputs_attach(const hiz_output_set *set, uint32_t view, bool merges, hiz_pass *pass)
{
    uint32_t *job = pass->job;
    bool is_direct = set->shortcut == HIZ_SHORTCUT_TO_RESULTS;
    job[STORE_VISIBLE_WORD] = !is_direct ? HIZ_REASON_VISIBLE << VERDICT_SHIFT | 1U << view
                              : set->format == HIZ_RESULT_VIEW_BITS ? 1U << view
                                                                    : 1;
    job[STORE_REASON_SCALE] = is_direct ? set->format == HIZ_RESULT_REASON : 1U << VERDICT_SHIFT;
    job[STORE_MERGES] = merges;
    job[STORE_VIEW] = view;
    pass->arrays[0] = set->verdicts;
    pass->readers = is_direct ? HIZ_FOR_HOST : HIZ_FOR_KERNELS;
}

static hiz_status emit_results(hiz_context *context, const hiz_output_set *set,
                               hiz_readback_target target)
{
    uint32_t job[RESULTS_WORDS] = {[RESULTS_FORMAT] = set->format,
                                   [RESULTS_STAMP] = target.serial,
                                   [RESULTS_LAST] = set->count - 1};
    hiz_pass pass = {.kernel = hiz_kernel_results,
                     .job = job,
                     .job_words = RESULTS_WORDS,
                     .readers = HIZ_FOR_HOST,
                     .arrays = {set->verdicts, target.results, target.stamp}};
    return hiz_pass_sweep(context, &pass, set->count, context->gl.limits.group_size);
}

static hiz_status emit_mask(hiz_context *context, const hiz_output_set *set)
{
    uint32_t job[JOB_OWN] = {0};
    hiz_pass pass = {.kernel = hiz_kernel_mask,
                     .job = job,
                     .job_words = JOB_OWN,
                     .readers = HIZ_FOR_HOST,
                     .arrays = {set->mask, in_vectors(set->verdicts)}};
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
    uint32_t job[LIST_WORDS] = {[LIST_GROUP_COUNT] = tile_count(context, set),
                                [LIST_HAS_TOTALS] = set->totals.buffer != 0,
                                [LIST_IS_ORDERED] = orders};
    hiz_pass pass = {
        .kernel = hiz_kernel_totals,
        .job = job,
        .job_words = LIST_WORDS,
        .readers = set->totals.buffer ? HIZ_FOR_HOST : HIZ_FOR_KERNELS,
        .arrays = {tally, in_vectors(set->verdicts), set->totals.buffer ? set->totals : tally}};
    return sweep_with_tally(context, &pass, set->count, tile_size(context));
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

/* What list.glsl needs. */
static void attach_list(hiz_context *context, const hiz_output_set *set, const hiz_list *list,
                        uint32_t objects_per_group, hiz_pass *pass)
{
    pass->job[LIST_GROUP_COUNT] = hiz_divide_up(set->count, objects_per_group);
    pass->job[LIST_IS_ORDERED] = list->is_ordered;
    pass->job[LIST_CAPACITY] = list->items.count;
    pass->job[LIST_BASE] = list->base;
    pass->job[LIST_COMMAND_WORDS] = list->items.element_bytes / WORD;
    pass->variant |= list == &set->draws ? LIST_HAS_COMMANDS : 0;
    pass->readers = HIZ_FOR_HOST;
    pass->arrays[LIST_TALLY] = tally_of(context, set);
    pass->arrays[LIST_COUNT] = list->count;
    pass->arrays[LIST_ITEMS] = list->items;
    pass->arrays[LIST_TEMPLATES] = list->templates;
}

static hiz_status emit_list(hiz_context *context, const hiz_output_set *set, const hiz_list *list)
{
    if (!list->is_wanted)
        return HIZ_OK;
    if (!list->count.buffer)
        return emit_slots(context, set, list);
    HIZ_TRY(zero_if_empty(context, set, list->count));
    uint32_t job[LIST_WORDS] = {[LIST_DROPS_OVERFLOW] = set->drops_overflow};
    hiz_pass pass = {.kernel = hiz_kernel_compact,
                     .job = job,
                     .job_words = LIST_WORDS,
                     .arrays = {[TILE_VERDICTS] = in_vectors(set->verdicts)}};
    attach_list(context, set, list, tile_size(context), &pass);
    return sweep_with_tally(context, &pass, set->count, tile_size(context));
}

hiz_status hiz_outputs_append(hiz_context *context, const hiz_output_set *set, hiz_pass *pass)
{
    uint32_t group_size = context->gl.limits.group_size;
    pass->kernel = hiz_kernel_append;
    attach_list(context, set, only_list(set), group_size, pass);
    return sweep_with_tally(context, pass, set->count, group_size);
}

static hiz_status emit_all(hiz_context *context, const hiz_output_set *set)
{
    if (set->readback) {
        HIZ_TRY(emit_results(context, set, hiz_readback_next(set->readback, set->count)));
        if (!context->is_rehearsing)
            hiz_readback_submit(set->readback, set->count, set->tag,
                                set->format == HIZ_RESULT_VIEW_BITS ? set->views : 1);
    }
    /* Every block that the shader declares needs a buffer, written or not. */
    if (set->results.buffer)
        HIZ_TRY(emit_results(context, set, (hiz_readback_target){set->results, set->results, 0}));
    if (set->mask.buffer)
        HIZ_TRY(emit_mask(context, set));
    HIZ_TRY(emit_totals(context, set));
    HIZ_TRY(emit_list(context, set, &set->indices));
    return emit_list(context, set, &set->draws);
}

static uint32_t room_in(const hiz_list *list)
{
    return list->count.buffer ? list->items.count : UINT32_MAX;
}

hiz_status hiz_outputs_emit(hiz_context *context, const hiz_output_set *set)
{
    if (set->shortcut)
        return HIZ_OK;
    if (!set->drops_overflow || hiz_min(room_in(&set->indices), room_in(&set->draws)) >= set->count)
        return emit_all(context, set);

    /* The shortest list goes first, and so decides which objects the other outputs hold. */
    hiz_output_set rest = *set;
    hiz_output_set shortest = {
        .count = set->count, .drops_overflow = true, .verdicts = set->verdicts};
    if (room_in(&set->indices) < room_in(&set->draws)) {
        shortest.indices = set->indices;
        rest.indices = (hiz_list){0};
    } else {
        shortest.draws = set->draws;
        rest.draws = (hiz_list){0};
    }
    HIZ_TRY(emit_all(context, &shortest));
    return emit_all(context, &rest);
}
