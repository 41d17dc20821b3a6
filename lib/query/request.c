#include "lib/query/request.h"

#include "lib/core/descriptor.h"
#include "lib/pyramid/make_uniforms.h"
#include "lib/query/hierarchy.h"

#include <math.h>

hiz_status hiz_check_margin(hiz_context *context, float margin)
{
    HIZ_REQUIRE(context, margin >= 0 && isfinite(margin),
                "desc.margin is %g; give a distance in world units, 0 or more", margin);
    return HIZ_OK;
}

static hiz_status check_options(hiz_context *context, const hiz_query_desc *desc)
{
    HIZ_TRY(hiz_check_flags(context, "desc.flags", desc->flags, HIZ_QUERY_LATE));
    HIZ_TRY(hiz_check_choice(context, "desc.precision", desc->precision, 0, HIZ_PRECISION_EXACT,
                             "HIZ_PRECISION_"));
    HIZ_REQUIRE(context, desc->padding >= 0 && isfinite(desc->padding),
                "desc.padding is %g; give a number of pixels, 0 or more", desc->padding);
    HIZ_REQUIRE(context, desc->min_size >= 0 && isfinite(desc->min_size),
                "desc.min_size is %g; give a number of pixels, 0 or more", desc->min_size);
    HIZ_TRY(hiz_check_margin(context, desc->margin));
    HIZ_REQUIRE(context, isfinite(desc->polygon_offset[0]) && isfinite(desc->polygon_offset[1]),
                "desc.polygon_offset is (%g, %g); give the arguments of glPolygonOffset",
                desc->polygon_offset[0], desc->polygon_offset[1]);
    HIZ_REQUIRE(context, desc->camera_travel >= 0 && isfinite(desc->camera_travel),
                "desc.camera_travel is %g; give a distance in world units, 0 or more",
                desc->camera_travel);
    HIZ_REQUIRE(context, desc->camera_travel == 0 || desc->flags & HIZ_QUERY_LATE,
                "desc.camera_travel needs HIZ_QUERY_LATE in desc.flags");
    HIZ_REQUIRE(context, !desc->objects != !desc->hierarchy,
                "give exactly one of desc.objects and desc.hierarchy");
    HIZ_REQUIRE(context, !desc->test_count || desc->hierarchy,
                "desc.test_count needs desc.hierarchy; without one, every object is tested");
    HIZ_REQUIRE(context, !desc->frustum_origin || desc->frustum_matrix,
                "desc.frustum_origin needs desc.frustum_matrix");
    return hiz_check_origin(context, "frustum_origin", desc->frustum_origin);
}

static hiz_output_sizes output_sizes(const hiz_object_set *objects)
{
    const hiz_cluster_set *clusters = &objects->meshes.clusters;
    bool has_clusters = clusters->capacity != 0;
    return (hiz_output_sizes){.objects = objects->count,
                              .templates = has_clusters ? clusters->bounds.view.count
                                                        : objects->meshes.level_count,
                              .items = has_clusters ? clusters->capacity : objects->count,
                              .has_meshes = objects->has_meshes,
                              .has_clusters = has_clusters};
}

hiz_status hiz_read_outputs_for(hiz_context *context, const hiz_object_set *objects,
                                const hiz_outputs *given, hiz_output_set *outputs)
{
    const hiz_output_sizes sizes = output_sizes(objects);
    HIZ_TRY(hiz_outputs_read(context, given, &sizes, outputs));
    if (!hiz_is_selected(objects)) {
        HIZ_REQUIRE(context, !outputs->report.count,
                    "outputs.report needs objects.meshes, objects.lod or objects.subset");
        return HIZ_OK;
    }
    for (int i = 0; i < HIZ_OUTPUT_ARRAYS; i++) {
        hiz_named_array array = hiz_output_array(outputs, i);
        bool overlaps = i >= HIZ_OBJECT_OUTPUT_ARRAYS &&
                        (hiz_objects_overlap(objects, array.view) ||
                         hiz_arrays_overlap(&outputs->draws.templates, array.view));
        HIZ_REQUIRE(context, !overlaps && !hiz_batch_inputs_overlap(&outputs->batches, array.view),
                    "%s overlaps an input, which would be lost; give it its own place", array.name);
    }
    return HIZ_OK;
}

hiz_status hiz_query_read(hiz_context *context, const hiz_query_desc *given, hiz_query *query)
{
    const hiz_query_desc *desc = &query->desc;
    HIZ_TRY(HIZ_READ(context, "desc", given, &query->desc));
    HIZ_TRY(check_options(context, desc));
    query->desc.precision = desc->precision ? desc->precision : HIZ_PRECISION_TIGHT;
    /* A box between the old view's samples may cover one of the new view's. */
    if (desc->precision == HIZ_PRECISION_EXACT &&
        (desc->frustum_matrix || desc->flags & HIZ_QUERY_LATE))
        query->desc.precision = HIZ_PRECISION_TIGHT;
    HIZ_TRY(desc->hierarchy ? hiz_hierarchy_leaves(context, desc->hierarchy, &query->objects)
                            : hiz_objects_read(context, desc->objects, &query->objects));
    query->test_count = hiz_table(1, sizeof(uint32_t));
    if (desc->test_count)
        HIZ_TRY(hiz_read_output(context, "test_count", desc->test_count, &query->test_count));
    HIZ_TRY(hiz_read_outputs_for(context, &query->objects, desc->outputs, &query->outputs));
    return hiz_outputs_check_apart(context, &query->outputs, "desc.test_count", &query->test_count);
}

/* An output that overlaps the objects may only be written once all of them have been read. */
uint32_t hiz_direct_ways(const hiz_context *context, const hiz_query *query)
{
    for (int i = 0; i < HIZ_OBJECT_OUTPUT_ARRAYS; i++)
        if (hiz_objects_overlap(&query->objects, hiz_output_array(&query->outputs, i).view))
            return HIZ_DIRECT_NONE;
    return HIZ_DIRECT_RESULTS | (hiz_can_fuse(context) ? HIZ_DIRECT_LIST : 0);
}

hiz_status hiz_read_view_mask(hiz_context *context, uint32_t view_count, uint32_t *view_mask)
{
    uint32_t all = (1U << view_count) - 1;
    HIZ_REQUIRE(context, (*view_mask & ~all) == 0,
                "desc.view_mask is 0x%x, but view_count is only %u", *view_mask, view_count);
    *view_mask = *view_mask ? *view_mask : all;
    return HIZ_OK;
}
