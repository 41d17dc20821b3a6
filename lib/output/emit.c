#include "lib/output/emit.h"

#include "lib/base/numbers.h"
#include "lib/output/readback.h"

HIZ_KERNEL(results);
HIZ_KERNEL(mask);
HIZ_KERNEL(totals);
HIZ_KERNEL(compact);
HIZ_KERNEL(draw_slots);

static uint32_t tile_size(const hiz_context *context)
{
    return TILE_RESULTS_PER_THREAD * context->gpu->limits.workgroup_size;
}

static uint32_t tile_count(const hiz_context *context, const hiz_output_set *set)
{
    return hiz_divide_up(set->count, tile_size(context));
}

/* The packed results as tile.glsl reads them. */
static hiz_buffer_view in_vectors(hiz_buffer_view packed)
{
    packed.objects_per_element = TILE_RESULTS_PER_THREAD;
    packed.stride = packed.element_bytes = TILE_RESULTS_PER_THREAD * HIZ_WORD;
    packed.count = hiz_divide_up(packed.count, TILE_RESULTS_PER_THREAD);
    return packed;
}

static uint64_t packed_bytes(uint32_t count)
{
    hiz_buffer_view vectors = in_vectors(hiz_per_object(count, HIZ_WORD));
    return hiz_array_bytes(&vectors);
}

static hiz_buffer_view counters_of(const hiz_context *context, const hiz_output_set *set)
{
    return hiz_in_buffer(&context->scratch[HIZ_SCRATCH_COUNTERS],
                         hiz_table(COUNTER_TILES + tile_count(context, set), HIZ_WORD));
}

/* The last workgroup of a pass zeroes the counters. If the pass has several chunks, conditional
 * rendering may drop just the later ones, so fills then zero the counters too. */
static hiz_status dispatch_with_counters(hiz_context *context, const hiz_pass *pass, uint32_t count,
                                         uint32_t objects_per_workgroup)
{
    const hiz_buffer *counters = &context->scratch[HIZ_SCRATCH_COUNTERS];
    HIZ_TRY(hiz_dispatch_chunked(context, pass, count, objects_per_workgroup));
    if (count <= hiz_objects_per_chunk(context, pass, objects_per_workgroup))
        return HIZ_OK;
    return hiz_gpu_fill(context->gpu, counters, 0, COUNTER_TILES * HIZ_WORD);
}

static const hiz_list *only_list(const hiz_output_set *set)
{
    return set->draws.is_wanted ? &set->draws : &set->indices;
}

static uint32_t fitting_direct_way(const hiz_output_set *set)
{
    int result_arrays = hiz_has_buffer(&set->results) + (bool)set->readback;
    int wanted = result_arrays + set->indices.is_wanted + set->draws.is_wanted;
    if (wanted != 1 || hiz_has_buffer(&set->totals) || hiz_has_buffer(&set->mask) ||
        hiz_outputs_have_items(set))
        return HIZ_DIRECT_NONE;
    if (result_arrays)
        return HIZ_DIRECT_RESULTS;
    const hiz_list *list = only_list(set);
    bool can_append = hiz_has_buffer(&list->count) && !list->is_ordered;
    return can_append ? HIZ_DIRECT_LIST : HIZ_DIRECT_NONE;
}

hiz_status hiz_outputs_prepare(hiz_context *context, hiz_output_set *set, uint32_t direct_ways)
{
    if (set->readback)
        HIZ_TRY(hiz_readback_reserve(set->readback, set->count, &set->ticket_results));
    set->direct = direct_ways & fitting_direct_way(set);
    if (set->direct) {
        set->packed = set->readback ? set->ticket_results : set->results;
    } else {
        hiz_buffer *scratch = &context->scratch[HIZ_SCRATCH_PACKED_RESULTS];
        HIZ_TRY(hiz_gpu_reserve(context->gpu, scratch, packed_bytes(set->count), HIZ_BUFFER_PRIVATE,
                                "hiz packed results"));
        set->packed = hiz_in_buffer(scratch, hiz_per_object(set->count, HIZ_WORD));
    }
    if (hiz_has_buffer(&set->totals) || set->indices.is_wanted || hiz_has_buffer(&set->draws.count))
        HIZ_TRY(hiz_gpu_grow(context->gpu, &context->scratch[HIZ_SCRATCH_COUNTERS],
                             (uint64_t)counters_of(context, set).count * HIZ_WORD, "hiz counters"));
    HIZ_TRY(hiz_batches_upload(context, &set->batches));
    return hiz_array_upload(context, &set->draws.templates, HIZ_SCRATCH_TEMPLATES);
}

static hiz_store_parameters store_in_format(uint32_t format)
{
    return (hiz_store_parameters){.shift = format == HIZ_RESULT_REASON ? PACKED_REASON_SHIFT : 0,
                                  .mask = PACKED_VIEWS,
                                  .most = format <= HIZ_RESULT_FLAG ? 1 : PACKED_VIEWS};
}

hiz_store_parameters hiz_pass_stores_results(hiz_pass *pass, const hiz_output_set *set, bool merges)
{
    pass->arrays[STORE_BINDING] = hiz_writing(set->packed);
    if (set->direct == HIZ_DIRECT_RESULTS)
        return store_in_format(set->format);
    return (hiz_store_parameters){.mask = UINT32_MAX, .most = UINT32_MAX, .merges = merges};
}

static hiz_status append_results(hiz_context *context, const hiz_output_set *set,
                                 hiz_buffer_view results)
{
    hiz_results_parameters parameters = {.store = store_in_format(set->format)};
    hiz_pass pass = {&results_kernel, HIZ_PARAMETERS(parameters),
                     .arrays = {hiz_writing(results), hiz_reading(set->packed)}};
    return hiz_dispatch_chunked(context, &pass, set->count, context->gpu->limits.workgroup_size);
}

static hiz_status append_mask(hiz_context *context, const hiz_output_set *set)
{
    hiz_mask_parameters parameters = {0};
    hiz_pass pass = {&mask_kernel, HIZ_PARAMETERS(parameters),
                     .arrays = {hiz_writing(set->mask), hiz_reading(in_vectors(set->packed))}};
    return hiz_dispatch_chunked(context, &pass, set->count, tile_size(context));
}

/* With no objects, there is no workgroup that could write the sums. */
static hiz_status zero_if_empty(hiz_context *context, const hiz_output_set *set,
                                hiz_buffer_view sums)
{
    return hiz_has_buffer(&sums) && set->count == 0 ? hiz_dispatch_clear(context, sums) : HIZ_OK;
}

static hiz_status append_totals(hiz_context *context, const hiz_output_set *set)
{
    hiz_totals_parameters parameters = {.workgroup_count = tile_count(context, set),
                                        .has_totals = hiz_has_buffer(&set->totals),
                                        .is_ordered =
                                            set->indices.is_ordered || set->draws.is_ordered};
    if (!parameters.has_totals && !parameters.is_ordered)
        return HIZ_OK;
    HIZ_TRY(zero_if_empty(context, set, set->totals));
    hiz_pass pass = {&totals_kernel, HIZ_PARAMETERS(parameters),
                     .arrays = {hiz_writing(counters_of(context, set)),
                                hiz_reading(in_vectors(set->packed)), hiz_writing(set->totals)}};
    return dispatch_with_counters(context, &pass, set->count, tile_size(context));
}

static hiz_status append_draw_slots(hiz_context *context, const hiz_output_set *set,
                                    const hiz_list *list)
{
    hiz_draw_slots_parameters parameters = {.command_words = list->items.element_bytes / HIZ_WORD};
    hiz_pass pass = {&draw_slots_kernel, HIZ_PARAMETERS(parameters),
                     .arrays = {hiz_reading(set->packed), hiz_writing(list->items),
                                hiz_reading(list->templates)}};
    return hiz_dispatch_chunked(context, &pass, set->count, context->gpu->limits.workgroup_size);
}

static hiz_status append_compaction(hiz_context *context, const hiz_output_set *set,
                                    const hiz_list *list, uint32_t objects_per_workgroup,
                                    hiz_pass *pass, hiz_list_parameters *parameters)
{
    uint32_t workgroups = hiz_divide_up(set->count, objects_per_workgroup);
    uint32_t cursor_bits = hiz_log2_up(set->count + 1);
    *parameters = (hiz_list_parameters){
        .workgroup_count = workgroups,
        .capacity = list->items.count,
        .base = list->base,
        .command_words = list->items.element_bytes / HIZ_WORD,
        .count_words = list->count.element_bytes / HIZ_WORD,
        .arrivals_shift = cursor_bits + hiz_log2_up(workgroups) <= 32 ? cursor_bits : 0};
    bool is_direct = set->direct == HIZ_DIRECT_LIST;
    pass->variant |= is_direct ? LIST_IS_DIRECT : 0;
    pass->arrays[COUNTERS_BINDING] = hiz_writing(counters_of(context, set));
    pass->arrays[is_direct ? DIRECT_COUNT_BINDING : LIST_COUNT_BINDING] = hiz_writing(list->count);
    pass->arrays[is_direct ? DIRECT_ITEMS_BINDING : LIST_ITEMS_BINDING] = hiz_writing(list->items);
    if (list == &set->draws) {
        pass->variant |= LIST_HAS_COMMANDS;
        pass->arrays[is_direct ? DIRECT_TEMPLATES_BINDING : LIST_TEMPLATES_BINDING] =
            hiz_reading(list->templates);
    }
    HIZ_TRY(zero_if_empty(context, set, list->count));
    return dispatch_with_counters(context, pass, set->count, objects_per_workgroup);
}

static hiz_status append_list(hiz_context *context, const hiz_output_set *set, const hiz_list *list)
{
    if (!list->is_wanted)
        return HIZ_OK;
    if (!hiz_has_buffer(&list->count))
        return append_draw_slots(context, set, list);
    hiz_compact_parameters parameters = {.is_ordered = list->is_ordered,
                                         .drops_overflow = set->drops_overflow};
    hiz_pass pass = {&compact_kernel, HIZ_PARAMETERS(parameters),
                     .arrays[TILE_BINDING] = hiz_writing(in_vectors(set->packed))};
    return append_compaction(context, set, list, tile_size(context), &pass, &parameters.list);
}

hiz_status hiz_outputs_append_source(hiz_context *context, const hiz_output_set *set,
                                     hiz_pass *pass, uint32_t objects_per_workgroup,
                                     hiz_list_parameters *parameters)
{
    if (set->direct != HIZ_DIRECT_LIST)
        return hiz_dispatch_chunked(context, pass, set->count, objects_per_workgroup);
    return append_compaction(context, set, only_list(set), objects_per_workgroup, pass, parameters);
}

static hiz_status append_each_output(hiz_context *context, const hiz_output_set *set)
{
    if (set->readback)
        HIZ_TRY(append_results(context, set, set->ticket_results));
    if (hiz_has_buffer(&set->results))
        HIZ_TRY(append_results(context, set, set->results));
    if (hiz_has_buffer(&set->mask))
        HIZ_TRY(append_mask(context, set));
    HIZ_TRY(append_totals(context, set));
    HIZ_TRY(append_list(context, set, &set->indices));
    return append_list(context, set, &set->draws);
}

static uint32_t room_in(const hiz_list *list)
{
    return hiz_has_buffer(&list->count) ? list->items.count : UINT32_MAX;
}

bool hiz_outputs_drop_overflow_later(const hiz_output_set *set)
{
    return set->drops_overflow && !set->direct &&
           hiz_min(room_in(&set->indices), room_in(&set->draws)) < set->count;
}

hiz_status hiz_outputs_append(hiz_context *context, const hiz_output_set *set)
{
    if (set->direct)
        return HIZ_OK;
    if (!hiz_outputs_drop_overflow_later(set))
        return append_each_output(context, set);

    /* The shortest list goes first, and so decides which objects the other outputs hold. */
    hiz_output_set rest = *set;
    hiz_output_set shortest = {.count = set->count, .drops_overflow = true, .packed = set->packed};
    if (room_in(&set->indices) < room_in(&set->draws)) {
        shortest.indices = set->indices;
        rest.indices = (hiz_list){0};
    } else {
        shortest.draws = set->draws;
        rest.draws = (hiz_list){0};
    }
    HIZ_TRY(append_each_output(context, &shortest));
    return append_each_output(context, &rest);
}

hiz_status hiz_outputs_submit(hiz_context *context, const hiz_output_set *set)
{
    HIZ_TRY(hiz_gpu_submit(context->gpu));
    const hiz_ticket_info info = {.tag = set->tag,
                                  .count = set->count,
                                  .visible = set->format == HIZ_RESULT_VIEW_BITS ? set->views : 1,
                                  .has_reasons = set->format == HIZ_RESULT_REASON};
    if (set->readback)
        hiz_readback_issue_ticket(set->readback, info);
    return HIZ_OK;
}
