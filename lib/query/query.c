#include "lib/query/query.h"

#include "lib/base/numbers.h"
#include "lib/core/call.h"
#include "lib/output/emit.h"
#include "lib/pyramid/projection.h"
#include "lib/query/batches.h"
#include "lib/query/history.h"
#include "lib/query/traversal.h"

#include <math.h>

HIZ_KERNEL(query);

/* A polygon offset away from the eye can only hide more, so it counts as 0. */
static float toward_eye(const hiz_pyramid *pyramid, float offset)
{
    return fmaxf(pyramid->conventions.depth == HIZ_DEPTH_STANDARD ? -offset : offset, 0);
}

/* By how many pixels two points slide apart for each unit of their difference in nearness, when the
 * eye moves sideways by one world unit. A parallel view has none. */
static float parallax_in(const hiz_pyramid *pyramid, uint32_t view)
{
    const hiz_view_uniforms uniforms = hiz_make_view_uniforms(
        &pyramid->conventions, pyramid->layout.size, pyramid->last_rebuild.world_to_clip[view]);
    hiz_matrix to_window = hiz_matrix_read(uniforms.to_window[0], HIZ_MATRIX_COLUMN_MAJOR), inverse;
    const double *x = to_window.at[0], *y = to_window.at[1];
    double focal_length = sqrt(fmax(hiz_dot(x, x), hiz_dot(y, y)));
    if (hiz_is_encoded(&pyramid->conventions))
        return focal_length / HIZ_NEAREST_W;
    return hiz_matrix_invert(to_window, &inverse) ? focal_length * fabs(inverse.at[3][2]) : 0;
}

static hiz_query_parameters read_options(const hiz_pyramid *pyramid, const hiz_query_desc *desc,
                                         uint32_t view)
{
    hiz_query_parameters parameters = {
        .view = view,
        .padding = desc->padding,
        .min_size = desc->min_size,
        .margin = desc->margin + desc->camera_travel,
        .parallax = desc->camera_travel > 0 ? desc->camera_travel * parallax_in(pyramid, view) : 0,
        .offset_factor = toward_eye(pyramid, desc->polygon_offset[0]),
        .offset_units = toward_eye(pyramid, desc->polygon_offset[1])};
    if (desc->frustum_matrix) {
        parameters.frustum_origin = hiz_make_origin_uniforms(desc->frustum_origin);
        parameters.frustum = hiz_make_view_uniforms(&pyramid->conventions, pyramid->layout.size,
                                                    desc->frustum_matrix + 16 * view);
    }
    return parameters;
}

static uint32_t variant_for(const hiz_pyramid *pyramid, const hiz_query_desc *desc,
                            const hiz_query_parameters *options)
{
    bool has_offset = options->offset_factor > 0 || options->offset_units > 0;
    bool is_late = desc->flags & HIZ_QUERY_LATE;
    bool has_options = has_offset || is_late || desc->frustum_matrix || desc->padding > 0 ||
                       desc->min_size > 0 || desc->margin > 0 || desc->view_mask != 1;
    return (pyramid->layout.is_nbuffer ? QUERY_IS_NBUFFER : 0) |
           (hiz_is_encoded(&pyramid->conventions) ? QUERY_IS_ENCODED : 0) |
           (has_options ? QUERY_HAS_OPTIONS : 0) | (has_offset ? QUERY_HAS_OFFSET : 0) |
           (desc->frustum_matrix ? QUERY_HAS_FRUSTUM : 0) | (is_late ? QUERY_IS_LATE : 0);
}

/* Whether the test itself updates the history. */
static bool fuses_history(const hiz_context *context, const hiz_query_desc *desc)
{
    return desc->history && !desc->hierarchy && hiz_is_one_view(desc->view_mask) &&
           hiz_can_fuse(context);
}

/* A short array is spread over many workgroups, because one descent may keep a workgroup busy. */
static uint32_t objects_per_workgroup(const hiz_context *context, const hiz_query *query)
{
    if (query->desc.precision < HIZ_PRECISION_TIGHT)
        return QUERY_THREADS;
    uint32_t even_share = hiz_divide_up(query->objects.count, hiz_busy_workgroups(context));
    return hiz_min(1U << hiz_log2_up(even_share), QUERY_THREADS);
}

static hiz_status append_view(const hiz_pyramid *pyramid, const hiz_query *query, uint32_t view)
{
    hiz_context *context = pyramid->context;
    const hiz_query_desc *desc = &query->desc;
    hiz_query_parameters parameters = read_options(pyramid, desc, view);
    hiz_pass pass = {&query_kernel, variant_for(pyramid, desc, &parameters),
                     HIZ_PARAMETERS(parameters)};
    hiz_pass_reads_pyramid(&pass, pyramid);
    if (desc->hierarchy)
        return hiz_traversal_append(query, &pass, &parameters);

    pass.variant |= QUERY_PRECISION(desc->precision);
    parameters.objects = hiz_pass_reads_objects(context, &pass, &query->objects);
    parameters.store =
        hiz_pass_stores_results(&pass, &query->outputs, !hiz_is_first_view(desc->view_mask, view));
    if (fuses_history(context, desc))
        parameters.last_replay = hiz_pass_updates_history(&pass, query);
    if (query->objects.are_clusters) {
        parameters.log2_run = QUERY_LOG2_SHORT_RUN;
        HIZ_TRY(hiz_dispatch_chunked(context, &pass, query->objects.count, QUERY_THREADS));
        return hiz_clusters_append_cones(pyramid, &query->objects, &query->outputs, pass.variant,
                                         parameters);
    }
    uint32_t share = objects_per_workgroup(context, query);
    bool has_transforms = query->objects.transforms.layout != 0;
    parameters.log2_run = share < QUERY_THREADS ? 0
                          : has_transforms      ? QUERY_LOG2_SHORT_RUN
                                                : QUERY_LOG2_LONG_RUN;
    return hiz_outputs_append_source(context, &query->outputs, &pass, share, &parameters.list);
}

hiz_status hiz_query_append_tests(const hiz_pyramid *pyramid, const hiz_query *query)
{
    for (uint32_t view = 0; view < pyramid->layout.view_count; view++)
        if (query->desc.view_mask >> view & 1)
            HIZ_TRY(append_view(pyramid, query, view));
    return HIZ_OK;
}

static hiz_status append_clusters(const hiz_pyramid *pyramid, const hiz_query *query,
                                  const hiz_phase *phase)
{
    HIZ_TRY(
        hiz_clusters_append_expansion(pyramid->context, &query->objects, &query->outputs, phase));
    hiz_query clusters = {.desc = query->desc};
    clusters.desc.history = NULL;
    hiz_placed_clusters(&query->objects, &clusters.objects, &clusters.outputs);
    return hiz_query_append_tests(pyramid, &clusters);
}

static hiz_status append_all(const hiz_pyramid *pyramid, hiz_query *query)
{
    hiz_context *context = pyramid->context;
    const hiz_phase phase = hiz_second_phase(query->desc.history);
    HIZ_TRY(hiz_selection_append(context, &query->objects, &query->outputs));
    HIZ_TRY(hiz_query_append_tests(pyramid, query));
    if (query->desc.history && !fuses_history(context, &query->desc))
        HIZ_TRY(hiz_history_append_update(query));
    if (hiz_has_cluster_items(&query->objects, &query->outputs))
        HIZ_TRY(append_clusters(pyramid, query, &phase));
    HIZ_TRY(hiz_batches_append(context, &query->objects, &query->outputs, &phase));
    return hiz_outputs_append(context, &query->outputs);
}

/* The ways in which this query's test could write an output itself. */
static uint32_t direct_ways(const hiz_context *context, const hiz_query *query)
{
    const hiz_query_desc *desc = &query->desc;
    if (!hiz_is_one_view(desc->view_mask) || (desc->history && !fuses_history(context, desc)))
        return HIZ_DIRECT_NONE;
    /* A hierarchy writes at random, so it needs all of its results in one storage block. It also
     * writes them twice, so a ticket could not tell that only the second time was dropped. */
    if (desc->hierarchy)
        return query->outputs.results.stride == HIZ_WORD && !query->outputs.readback
                   ? HIZ_DIRECT_RESULTS
                   : HIZ_DIRECT_NONE;
    return hiz_direct_ways(context, query);
}

hiz_status hiz_query_prepare(hiz_pyramid *pyramid, const hiz_query_desc *given, hiz_query *query)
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
    /* A host whose matrix is floats may also round its transforms in world coordinates. */
    bool is_all_doubles =
        query->objects.transforms.are_doubles && pyramid->last_rebuild.has_doubles;
    for (int axis = 0; is_all_doubles && axis < 3; axis++)
        query->objects.transforms.origin[axis] = pyramid->last_rebuild.origin[axis];
    HIZ_TRY(hiz_objects_upload(context, &query->objects));
    HIZ_TRY(hiz_outputs_prepare(context, &query->outputs, direct_ways(context, query)));
    return append_all(pyramid, query);
}

static hiz_status query_aabbs(hiz_pyramid *pyramid, const hiz_query_desc *desc)
{
    hiz_query query;
    HIZ_TRY(hiz_query_prepare(pyramid, desc, &query));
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
