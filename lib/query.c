#include "lib/query.h"

#include "lib/descriptor.h"
#include "lib/numbers.h"
#include "lib/projection.h"
#include "lib/pyramid.h"

#include <math.h>

hiz_status hiz_check_margin(hiz_context *context, float margin)
{
    HIZ_REQUIRE(context, margin >= 0 && isfinite(margin),
                "desc.margin is %g; give a distance in world units, 0 or more", margin);
    return HIZ_OK;
}

static hiz_status check_options(hiz_context *context, const hiz_query_desc *desc)
{
    HIZ_TRY(hiz_check_flags(context, "desc.flags", desc->flags, 0));
    HIZ_TRY(hiz_check_choice(context, "desc.precision", desc->precision, 0, HIZ_PRECISION_TIGHT,
                             "HIZ_PRECISION_"));
    HIZ_REQUIRE(context, desc->padding >= 0 && isfinite(desc->padding),
                "desc.padding is %g; give a number of pixels, 0 or more", desc->padding);
    HIZ_REQUIRE(context, desc->min_size >= 0 && isfinite(desc->min_size),
                "desc.min_size is %g; give a number of pixels, 0 or more", desc->min_size);
    HIZ_TRY(hiz_check_margin(context, desc->margin));
    HIZ_REQUIRE(context, isfinite(desc->polygon_offset[0]) && isfinite(desc->polygon_offset[1]),
                "desc.polygon_offset is (%g, %g); give the arguments of glPolygonOffset",
                desc->polygon_offset[0], desc->polygon_offset[1]);
    HIZ_TRY(hiz_check_flags(context, "desc.reserved", desc->reserved, 0));
    HIZ_REQUIRE(context, !desc->objects != !desc->hierarchy,
                "give exactly one of desc.objects and desc.hierarchy");
    HIZ_REQUIRE(context, !desc->test_count || desc->hierarchy,
                "desc.test_count needs desc.hierarchy; without one, every object is tested");
    HIZ_REQUIRE(context, !desc->frustum_origin || desc->frustum_matrix,
                "desc.frustum_origin needs desc.frustum_matrix");
    return hiz_check_origin(context, "frustum_origin", desc->frustum_origin);
}

hiz_status hiz_query_read(hiz_context *context, const hiz_query_desc *given, hiz_query *query)
{
    const hiz_query_desc *desc = &query->desc;
    HIZ_TRY(HIZ_READ(context, "desc", given, &query->desc));
    HIZ_TRY(check_options(context, desc));
    query->desc.precision = desc->precision ? desc->precision : HIZ_PRECISION_TIGHT;
    HIZ_TRY(desc->hierarchy ? hiz_hierarchy_leaves(context, desc->hierarchy, &query->objects)
                            : hiz_objects_read(context, desc->objects, &query->objects));
    query->test_count = hiz_table(1, sizeof(uint32_t));
    if (desc->test_count)
        HIZ_TRY(hiz_read_output(context, "test_count", desc->test_count, &query->test_count));
    HIZ_TRY(hiz_outputs_read(context, desc->outputs, query->objects.count, &query->outputs));
    return hiz_outputs_check_apart(context, &query->outputs, "desc.test_count", &query->test_count);
}

hiz_status hiz_read_view_mask(hiz_context *context, uint32_t view_count, uint32_t *view_mask)
{
    uint32_t all = (1U << view_count) - 1;
    HIZ_REQUIRE(context, (*view_mask & ~all) == 0,
                "desc.view_mask is 0x%x, but view_count is only %u", *view_mask, view_count);
    *view_mask = *view_mask ? *view_mask : all;
    return HIZ_OK;
}

static bool is_plain(const hiz_query *query)
{
    const hiz_query_desc *desc = &query->desc;
    return hiz_objects_are_plain(&query->objects) && !desc->frustum_matrix && desc->padding == 0 &&
           desc->min_size == 0 && desc->margin == 0 && desc->polygon_offset[0] == 0 &&
           desc->polygon_offset[1] == 0 && desc->view_mask == 1;
}

static hiz_status look_and_descend(hiz_context *context, hiz_pass *look, uint32_t count)
{
    /* Few objects are spread over many groups, because one may need a whole group's descent. */
    uint64_t even_share = (uint64_t)1 << hiz_log2_up(hiz_divide_up(count, DESCENT_BUSY_GROUPS));
    uint32_t share = hiz_min(hiz_max(even_share, 4), DESCENT_GROUP_OBJECTS);
    look->job[QUERY_RUN_SHIFT] = share < DESCENT_THREADS ? 0 : DESCENT_LONG_RUN_SHIFT;
    hiz_pass descent = *look;
    descent.kernel = hiz_kernel_descend;
    hiz_set_precision(&descent, 0);
    look->readers = GL_SHADER_STORAGE_BARRIER_BIT;
    HIZ_TRY(hiz_kernel_request(context, descent.kernel, descent.variant));
    HIZ_TRY(hiz_pass_sweep(context, look, count, QUERY_THREADS));
    return hiz_pass_sweep(context, &descent, count, share);
}

/* A polygon offset away from the eye can only hide more, so it counts as 0. */
static uint32_t toward_eye(const hiz_pyramid *pyramid, float offset)
{
    float toward = pyramid->conventions.depth == HIZ_DEPTH_STANDARD ? -offset : offset;
    return toward > 0 ? hiz_float_word(toward) : 0;
}

static hiz_status test_view(hiz_pyramid *pyramid, const hiz_query *query, uint32_t view,
                            bool is_first)
{
    hiz_context *context = pyramid->context;
    const hiz_query_desc *desc = &query->desc;
    uint32_t job[QUERY_WORDS] = {
        [QUERY_PADDING] = hiz_float_word(desc->padding),
        [QUERY_MARGIN] = hiz_float_word(desc->margin),
        [QUERY_OFFSET_FACTOR] = toward_eye(pyramid, desc->polygon_offset[0]),
        [QUERY_OFFSET_UNITS] = toward_eye(pyramid, desc->polygon_offset[1]),
        [QUERY_MIN_SIZE] = hiz_float_word(desc->min_size),
        [QUERY_HAS_FRUSTUM] = desc->frustum_matrix != NULL};
    hiz_pass pass = {.kernel = hiz_kernel_query,
                     .variant = (pyramid->layout.is_nbuffer ? QUERY_IS_NBUFFER : 0) |
                                (hiz_is_encoded(&pyramid->conventions) ? QUERY_IS_ENCODED : 0),
                     .job = job,
                     .job_words = desc->frustum_matrix ? QUERY_WORDS : QUERY_FRUSTUM_ORIGIN};
    hiz_set_precision(&pass, desc->precision);
    if (desc->frustum_matrix) {
        hiz_record_origin(desc->frustum_origin, job + QUERY_FRUSTUM_ORIGIN);
        hiz_record_view(&pyramid->conventions, pyramid->layout.size,
                        desc->frustum_matrix + 16 * view, job + QUERY_FRUSTUM_VIEW);
    }
    hiz_pyramid_attach(pyramid, &pass);
    hiz_objects_attach(context, &query->objects, !is_plain(query), &pass);
    if (desc->hierarchy)
        return hiz_hierarchy_walk(query, &pass, view, is_first);
    if (query->outputs.shortcut == HIZ_SHORTCUT_TO_LIST)
        return hiz_outputs_append(context, &query->outputs, &pass);
    hiz_outputs_attach(&query->outputs, view, !is_first, &pass);
    if (desc->precision == HIZ_PRECISION_TIGHT)
        return look_and_descend(context, &pass, query->objects.count);
    return hiz_pass_sweep(context, &pass, query->objects.count, QUERY_THREADS);
}

hiz_status hiz_query_run(hiz_pyramid *pyramid, const hiz_query *query)
{
    uint32_t mask = query->desc.view_mask;
    for (uint32_t view = 0; view < pyramid->layout.view_count; view++)
        if (mask >> view & 1)
            HIZ_TRY(test_view(pyramid, query, view, (mask & ((1U << view) - 1)) == 0));
    if (query->desc.history)
        HIZ_TRY(hiz_history_update(query->desc.history, query));
    return hiz_outputs_emit(pyramid->context, &query->outputs);
}

static uint32_t open_shortcuts(const hiz_query *query)
{
    const hiz_query_desc *desc = &query->desc;
    if (desc->history || (desc->view_mask & (desc->view_mask - 1)) != 0 ||
        hiz_outputs_overwrite(&query->outputs, &query->objects))
        return HIZ_NO_SHORTCUT;
    /* A hierarchy writes at random, so it needs all of its results in one storage block. */
    if (desc->hierarchy)
        return query->outputs.results.stride == sizeof(uint32_t) ? HIZ_SHORTCUT_TO_RESULTS : 0;
    bool can_append = is_plain(query) && desc->precision != HIZ_PRECISION_TIGHT;
    return HIZ_SHORTCUT_TO_RESULTS | (can_append ? HIZ_SHORTCUT_TO_LIST : 0);
}

static hiz_status prepare(hiz_pyramid *pyramid, const hiz_query_desc *given, hiz_query *query)
{
    hiz_context *context = pyramid->context;
    hiz_query_desc *desc = &query->desc;
    uint32_t view_count = pyramid->layout.view_count;
    HIZ_TRY(hiz_query_read(context, given, query));
    HIZ_REQUIRE(context, pyramid->layout.extremes & HIZ_EXTREME_FARTHEST,
                "culling needs the farthest depth; create the pyramid with it in its extremes");
    HIZ_TRY(hiz_read_view_mask(context, view_count, &desc->view_mask));
    query->outputs.views = desc->view_mask;
    if (desc->frustum_matrix)
        HIZ_TRY(hiz_check_frustums(context, "frustum_matrix", &pyramid->conventions,
                                   pyramid->layout.size, desc->frustum_matrix, view_count));
    if (desc->history)
        HIZ_TRY(hiz_history_prepare(context, desc->history, query->objects.count));
    HIZ_TRY(hiz_objects_upload(context, &query->objects));
    return hiz_outputs_prepare(context, &query->outputs, open_shortcuts(query));
}

static hiz_status query_aabbs(hiz_pyramid *pyramid, const hiz_query_desc *desc)
{
    hiz_context *context = pyramid->context;
    hiz_query query;
    HIZ_TRY(prepare(pyramid, desc, &query));
    if (!query.outputs.shortcut || query.desc.hierarchy) {
        context->is_rehearsing = true;
        HIZ_TRY(hiz_query_run(pyramid, &query));
        HIZ_TRY(hiz_end_rehearsal(context));
    }
    return hiz_query_run(pyramid, &query);
}

hiz_status hiz_query_aabbs(hiz_pyramid *pyramid, const hiz_query_desc *desc)
{
    return HIZ_CALL(pyramid, pyramid->context, query_aabbs(pyramid, desc));
}

static hiz_status warm_up(hiz_pyramid *pyramid, const hiz_rebuild_desc *rebuild,
                          const hiz_query_desc *desc)
{
    pyramid->context->is_rehearsing = true;
    if (rebuild)
        HIZ_TRY(hiz_pyramid_build(pyramid, rebuild));
    if (!desc)
        return HIZ_OK;
    hiz_query query;
    HIZ_TRY(prepare(pyramid, desc, &query));
    return hiz_query_run(pyramid, &query);
}

hiz_status hiz_pyramid_warm_up(hiz_pyramid *pyramid, const hiz_rebuild_desc *rebuild,
                               const hiz_query_desc *query)
{
    return HIZ_CALL(pyramid, pyramid->context, warm_up(pyramid, rebuild, query));
}
