/* Culls shadow casters against a litmap, and bounds their shadows. */
#include "lib/core/call.h"
#include "lib/core/descriptor.h"
#include "lib/output/emit.h"
#include "lib/query/batches.h"
#include "lib/query/query.h"
#include "lib/shadow/litmap.h"
#include "shaders/shadow/parameters.h"

HIZ_KERNEL(casters);
HIZ_KERNEL(intervals);
HIZ_KERNEL(cluster_casters);

typedef struct {
    hiz_caster_desc desc;
    hiz_object_set objects;
    hiz_output_set outputs;
    hiz_buffer_view intervals;
    hiz_buffer_view answers; /* for one view at a time: a reason, then an interval */
} caster_query;

static hiz_status check_light_depth(const hiz_litmap *litmap, const hiz_pyramid *light_depth)
{
    hiz_context *context = litmap->context;
    uint32_t view_count = litmap->pyramid->layout.view_count;
    HIZ_REQUIRE(context, light_depth->context == context,
                "desc.light_depth belongs to another hiz_context");
    HIZ_REQUIRE(context, light_depth->layout.view_count == view_count,
                "desc.light_depth has a view_count of %u, but the litmap's is %u",
                light_depth->layout.view_count, view_count);
    HIZ_REQUIRE(context, light_depth->layout.extremes & HIZ_EXTREME_FARTHEST,
                "desc.light_depth needs the farthest depth; create it with that in its extremes");
    return HIZ_OK;
}

/* Each view's intervals are written before the next view reads the objects. */
static hiz_status check_intervals(hiz_context *context, const caster_query *query)
{
    hiz_buffer_view part = query->intervals;
    part.element_bytes = 2 * sizeof(float);
    for (uint32_t views = query->desc.view_mask; views;
         views >>= 1, part.offset += part.element_bytes) {
        if (!(views & 1))
            continue;
        HIZ_TRY(hiz_outputs_check_apart(context, &query->outputs, "desc.intervals", &part));
        HIZ_REQUIRE(context,
                    (views == 1 && !hiz_outputs_have_items(&query->outputs)) ||
                        !(hiz_objects_overlap(&query->objects, &part) ||
                          hiz_batch_inputs_overlap(&query->outputs.batches, &part)),
                    "desc.intervals overlaps the objects or their tables, which later passes still "
                    "need; give it "
                    "its own place");
    }
    return HIZ_OK;
}

static hiz_status read_query(const hiz_litmap *litmap, const hiz_caster_desc *given,
                             caster_query *query)
{
    hiz_context *context = litmap->context;
    hiz_caster_desc *desc = &query->desc;
    uint32_t view_count = litmap->pyramid->layout.view_count;
    HIZ_TRY(HIZ_READ(context, "desc", given, desc));
    HIZ_TRY(hiz_check_flags(context, "desc.flags", desc->flags, 0));
    HIZ_TRY(hiz_check_margin(context, desc->margin));
    HIZ_TRY(hiz_read_view_mask(context, view_count, &desc->view_mask));
    HIZ_TRY(hiz_objects_read(context, desc->objects, &query->objects));
    HIZ_REQUIRE(context, query->objects.bounds.shape != HIZ_SHAPE_SPRITE,
                "objects.shape is HIZ_SHAPE_SPRITE, which has no size in the world; use spheres");
    HIZ_REQUIRE(context, desc->outputs || desc->intervals,
                "desc asks for nothing; set outputs or intervals");
    if (desc->light_depth)
        HIZ_TRY(check_light_depth(litmap, desc->light_depth));
    query->intervals = hiz_per_object(query->objects.count, view_count * 2 * sizeof(float));
    if (desc->intervals)
        HIZ_TRY(hiz_read_output(context, "intervals", desc->intervals, &query->intervals));
    if (desc->outputs)
        HIZ_TRY(hiz_read_outputs_for(context, &query->objects, desc->outputs, &query->outputs));
    query->outputs.views = desc->view_mask;
    return check_intervals(context, query);
}

static hiz_status allocate_casters(hiz_context *context, caster_query *query)
{
    hiz_buffer *scratch = &context->scratch[HIZ_SCRATCH_CASTERS];
    hiz_buffer_view answers = hiz_per_object(query->objects.count, CASTER_ANSWER_WORDS * HIZ_WORD);
    HIZ_TRY(hiz_gpu_reserve(context->gpu, scratch, hiz_array_bytes(&answers), HIZ_BUFFER_PRIVATE,
                            "hiz casters"));
    query->answers = hiz_in_buffer(scratch, answers);
    HIZ_TRY(hiz_objects_upload(context, &query->objects));
    uint32_t direct_ways =
        hiz_is_one_view(query->desc.view_mask) ? HIZ_DIRECT_RESULTS : HIZ_DIRECT_NONE;
    return query->desc.outputs ? hiz_outputs_prepare(context, &query->outputs, direct_ways)
                               : HIZ_OK;
}

/* This is an ordinary query, whose reasons become the first word of the answers. Its padding keeps
 * a caster that shows past an occluder's edge by less than a texel. */
static hiz_status append_light_depth_test(const caster_query *query, uint32_t view)
{
    hiz_buffer_view reasons = query->answers;
    reasons.element_bytes = HIZ_WORD;
    hiz_query ordinary = {.desc = {.precision = HIZ_PRECISION_TIGHT,
                                   .padding = 1,
                                   .margin = query->desc.margin,
                                   .view_mask = 1U << view},
                          .objects = query->objects,
                          .outputs = {.count = reasons.count,
                                      .format = HIZ_RESULT_REASON,
                                      .direct = HIZ_DIRECT_RESULTS,
                                      .packed = reasons}};
    return hiz_query_append_tests(query->desc.light_depth, &ordinary);
}

static hiz_status append_test(const hiz_litmap *litmap, const caster_query *query, uint32_t view)
{
    hiz_context *context = litmap->context;
    if (query->desc.light_depth)
        HIZ_TRY(append_light_depth_test(query, view));
    hiz_casters_parameters parameters = {.view = view,
                                         .margin = query->desc.margin,
                                         .has_light_depth = query->desc.light_depth != NULL};
    hiz_pass pass = {&casters_kernel, HIZ_PARAMETERS(parameters),
                     .arrays = {hiz_writing(query->answers)}};
    hiz_pass_reads_pyramid(&pass, litmap->pyramid);
    parameters.objects = hiz_pass_reads_objects(context, &pass, &query->objects);
    return hiz_dispatch_chunked(context, &pass, query->objects.count,
                                context->gpu->limits.workgroup_size);
}

static hiz_status append_intervals(hiz_context *context, const caster_query *query, uint32_t view)
{
    const hiz_caster_desc *desc = &query->desc;
    hiz_intervals_parameters parameters = {.view = view,
                                           .has_outputs = desc->outputs != NULL,
                                           .has_intervals = desc->intervals != NULL};
    hiz_pass pass = {&intervals_kernel, HIZ_PARAMETERS(parameters),
                     .arrays = {[1] = hiz_reading(query->answers), hiz_writing(query->intervals)}};
    bool merges = !hiz_is_first_view(desc->view_mask, view);
    parameters.store = hiz_pass_stores_results(&pass, &query->outputs, merges);
    return hiz_dispatch_chunked(context, &pass, query->objects.count,
                                context->gpu->limits.workgroup_size);
}

static hiz_status append_cluster_test(const hiz_litmap *litmap, const caster_query *query,
                                      uint32_t view)
{
    hiz_object_set clusters;
    hiz_output_set results;
    hiz_placed_clusters(&query->objects, &clusters, &results);
    hiz_query_parameters parameters = {.view = view, .margin = query->desc.margin};
    hiz_pass pass = {&cluster_casters_kernel, HIZ_PARAMETERS(parameters)};
    hiz_pass_reads_pyramid(&pass, litmap->pyramid);
    parameters.objects = hiz_pass_reads_objects(litmap->context, &pass, &clusters);
    parameters.store =
        hiz_pass_stores_results(&pass, &results, !hiz_is_first_view(query->desc.view_mask, view));
    HIZ_TRY(hiz_dispatch_chunked(litmap->context, &pass, clusters.count, QUERY_THREADS));
    return hiz_clusters_append_cones(litmap->pyramid, &clusters, &results, 0, parameters);
}

static hiz_status append_outputs(const hiz_litmap *litmap, const caster_query *query)
{
    hiz_context *context = litmap->context;
    const hiz_phase only_phase = {0};
    if (hiz_has_cluster_items(&query->objects, &query->outputs)) {
        HIZ_TRY(
            hiz_clusters_append_expansion(context, &query->objects, &query->outputs, &only_phase));
        for (uint32_t view = 0; view < litmap->pyramid->layout.view_count; view++)
            if (query->desc.view_mask >> view & 1)
                HIZ_TRY(append_cluster_test(litmap, query, view));
    }
    HIZ_TRY(hiz_batches_append(context, &query->objects, &query->outputs, &only_phase));
    return hiz_outputs_append(context, &query->outputs);
}

/* Everything short of submitting. */
static hiz_status prepare_casters(const hiz_litmap *litmap, const hiz_caster_desc *desc,
                                  caster_query *query)
{
    hiz_context *context = litmap->context;
    *query = (caster_query){0};
    HIZ_TRY(read_query(litmap, desc, query));
    HIZ_TRY(allocate_casters(context, query));
    HIZ_TRY(hiz_selection_append(context, &query->objects, &query->outputs));
    for (uint32_t view = 0; view < litmap->pyramid->layout.view_count; view++) {
        if (query->desc.view_mask >> view & 1) {
            HIZ_TRY(append_test(litmap, query, view));
            HIZ_TRY(append_intervals(context, query, view));
        }
    }
    return query->desc.outputs ? append_outputs(litmap, query) : HIZ_OK;
}

static hiz_status query_casters(const hiz_litmap *litmap, const hiz_caster_desc *desc)
{
    caster_query query;
    HIZ_TRY(prepare_casters(litmap, desc, &query));
    return hiz_outputs_submit(litmap->context, &query.outputs);
}

hiz_status hiz_query_casters(hiz_litmap *litmap, const hiz_caster_desc *desc)
{
    return HIZ_CALL(litmap, litmap->context, query_casters(litmap, desc));
}

static hiz_status warm_up_litmap(hiz_litmap *litmap, const hiz_litmap_rebuild_desc *rebuild,
                                 const hiz_caster_desc *desc)
{
    caster_query query;
    if (rebuild)
        HIZ_TRY(hiz_receivers_prepare(litmap, rebuild));
    return desc ? prepare_casters(litmap, desc, &query) : HIZ_OK;
}

hiz_status hiz_litmap_warm_up(hiz_litmap *litmap, const hiz_litmap_rebuild_desc *rebuild,
                              const hiz_caster_desc *query)
{
    return HIZ_CALL(litmap, litmap->context, warm_up_litmap(litmap, rebuild, query));
}
