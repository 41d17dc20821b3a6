#include "lib/query/query.h"

#include "lib/base/numbers.h"
#include "lib/core/call.h"
#include "lib/output/emit.h"
#include "lib/pyramid/build.h"
#include "lib/pyramid/projection.h"
#include "lib/query/history.h"
#include "lib/query/traversal.h"

#include <math.h>

HIZ_KERNEL(query);
HIZ_KERNEL(tight);
HIZ_KERNEL(append);

/* Whether the kernels can do without OBJECTS_ARE_GENERAL. */
static bool is_plain(const hiz_query *query)
{
    const hiz_query_desc *desc = &query->desc;
    return hiz_objects_are_plain(&query->objects) && !desc->frustum_matrix && desc->padding == 0 &&
           desc->min_size == 0 && desc->margin == 0 && desc->polygon_offset[0] == 0 &&
           desc->polygon_offset[1] == 0 && desc->view_mask == 1;
}

/* A polygon offset away from the eye can only hide more, so it counts as 0. */
static float toward_eye(const hiz_pyramid *pyramid, float offset)
{
    return fmaxf(pyramid->conventions.depth == HIZ_DEPTH_STANDARD ? -offset : offset, 0);
}

/* A short array is spread over many workgroups, because one object may keep a workgroup busy. */
static hiz_status append_descent(hiz_context *context, hiz_pass *pass,
                                 hiz_query_parameters *parameters, uint32_t count)
{
    uint64_t even_share = (uint64_t)1 << hiz_log2_up(hiz_divide_up(count, TIGHT_BUSY_WORKGROUPS));
    uint32_t share = hiz_min(hiz_max(even_share, 4), TIGHT_WORKGROUP_OBJECTS);
    parameters->log2_run = share < TIGHT_THREADS ? 0 : TIGHT_LOG2_LONG_RUN;
    pass->kernel = &tight_kernel;
    return hiz_dispatch_chunked(context, pass, count, share);
}

static hiz_status append_view(const hiz_pyramid *pyramid, const hiz_query *query, uint32_t view)
{
    hiz_context *context = pyramid->context;
    const hiz_query_desc *desc = &query->desc;
    hiz_query_parameters parameters = {.view = view,
                                       .padding = desc->padding,
                                       .min_size = desc->min_size,
                                       .margin = desc->margin,
                                       .offset_factor =
                                           toward_eye(pyramid, desc->polygon_offset[0]),
                                       .offset_units = toward_eye(pyramid, desc->polygon_offset[1]),
                                       .has_frustum = desc->frustum_matrix != NULL};
    if (desc->frustum_matrix) {
        parameters.frustum_origin = hiz_make_origin_uniforms(desc->frustum_origin);
        parameters.frustum = hiz_make_view_uniforms(&pyramid->conventions, pyramid->layout.size,
                                                    desc->frustum_matrix + 16 * view);
    }
    hiz_pass pass = {&query_kernel,
                     (pyramid->layout.is_nbuffer ? QUERY_IS_NBUFFER : 0) |
                         (hiz_is_encoded(&pyramid->conventions) ? QUERY_IS_ENCODED : 0),
                     HIZ_PARAMETERS(parameters)};
    hiz_pass_reads_pyramid(&pass, pyramid);
    parameters.objects = hiz_pass_reads_objects(context, &pass, &query->objects, !is_plain(query));
    if (desc->hierarchy)
        return hiz_traversal_append(query, &pass, &parameters);

    /* The slowest kernel to compile is requested first, since drivers have few threads. */
    const hiz_pipeline *tight = NULL;
    pass.variant |= desc->precision << QUERY_PRECISION_SHIFT;
    if (desc->precision >= HIZ_PRECISION_TIGHT)
        HIZ_TRY(hiz_gpu_request_pipeline(context->gpu, &tight_kernel, pass.variant, &tight));
    if (query->outputs.direct == HIZ_DIRECT_LIST) {
        pass.kernel = &append_kernel;
        return hiz_outputs_append_direct_list(context, &query->outputs, &pass, &parameters.list);
    }
    bool merges = !hiz_is_first_view(desc->view_mask, view);
    parameters.store = hiz_pass_stores_results(&pass, &query->outputs, view, merges);
    HIZ_TRY(hiz_dispatch_chunked(context, &pass, query->objects.count, QUERY_THREADS));
    return tight ? append_descent(context, &pass, &parameters, query->objects.count) : HIZ_OK;
}

hiz_status hiz_query_append(const hiz_pyramid *pyramid, const hiz_query *query)
{
    for (uint32_t view = 0; view < pyramid->layout.view_count; view++)
        if (query->desc.view_mask >> view & 1)
            HIZ_TRY(append_view(pyramid, query, view));
    if (query->desc.history)
        HIZ_TRY(hiz_history_append_update(query));
    return hiz_outputs_append(pyramid->context, &query->outputs);
}

static bool outputs_overwrite_objects(const hiz_query *query)
{
    for (int i = 0; i < HIZ_OUTPUT_ARRAYS; i++)
        if (hiz_objects_overlap(&query->objects, hiz_output_array(&query->outputs, i).view))
            return true;
    return false;
}

/* The ways in which this query's test could write an output itself. */
static uint32_t direct_ways(const hiz_query *query)
{
    const hiz_query_desc *desc = &query->desc;
    if (desc->history || !hiz_is_one_view(desc->view_mask) || outputs_overwrite_objects(query))
        return HIZ_DIRECT_NONE;
    /* A hierarchy writes at random, so it needs all of its results in one storage block. */
    if (desc->hierarchy)
        return query->outputs.results.stride == HIZ_WORD ? HIZ_DIRECT_RESULTS : HIZ_DIRECT_NONE;
    bool can_append = is_plain(query) && desc->precision < HIZ_PRECISION_TIGHT;
    return HIZ_DIRECT_RESULTS | (can_append ? HIZ_DIRECT_LIST : 0);
}

/* Everything short of submitting. */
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
    HIZ_TRY(hiz_outputs_prepare(context, &query->outputs, direct_ways(query)));
    return hiz_query_append(pyramid, query);
}

static hiz_status query_aabbs(hiz_pyramid *pyramid, const hiz_query_desc *desc)
{
    hiz_query query;
    HIZ_TRY(prepare(pyramid, desc, &query));
    HIZ_TRY(hiz_outputs_submit(pyramid->context, &query.outputs));
    if (query.desc.history)
        hiz_history_end_frame(&query);
    if (query.desc.hierarchy)
        hiz_traversal_end(&query);
    return HIZ_OK;
}

hiz_status hiz_query_aabbs(hiz_pyramid *pyramid, const hiz_query_desc *desc)
{
    return HIZ_CALL(pyramid, pyramid->context, query_aabbs(pyramid, desc));
}

static hiz_status warm_up(hiz_pyramid *pyramid, const hiz_rebuild_desc *rebuild,
                          const hiz_query_desc *desc)
{
    hiz_query query;
    if (rebuild)
        HIZ_TRY(hiz_rebuild_prepare(pyramid, rebuild));
    return desc ? prepare(pyramid, desc, &query) : HIZ_OK;
}

hiz_status hiz_pyramid_warm_up(hiz_pyramid *pyramid, const hiz_rebuild_desc *rebuild,
                               const hiz_query_desc *query)
{
    return HIZ_CALL(pyramid, pyramid->context, warm_up(pyramid, rebuild, query));
}
