#include "lib/query/hierarchy.h"

#include "lib/base/numbers.h"
#include "lib/core/call.h"

#include <stdlib.h>

hiz_buffer_view hiz_hierarchy_queue(const hiz_hierarchy *hierarchy)
{
    return hiz_in_buffer(&hierarchy->queue,
                         hiz_table(1 + hierarchy->bvh.counts[HIZ_BRANCHES], HIZ_WORD));
}

hiz_buffer_view hiz_hierarchy_nodes(const hiz_hierarchy *hierarchy, uint32_t first, uint32_t last)
{
    const uint32_t *starts = hierarchy->bvh.starts;
    hiz_buffer_view view = hiz_table(starts[last + 1] - starts[first], sizeof(hiz_node));
    view.offset = (uint64_t)starts[first] * sizeof(hiz_node);
    return hiz_in_buffer(&hierarchy->nodes, view);
}

static hiz_status upload_nodes(hiz_hierarchy *hierarchy, const hiz_object_set *objects)
{
    hiz_context *context = hierarchy->context;
    const hiz_buffer_view *view = &objects->bounds.view;
    uint64_t bytes = hierarchy->bvh.starts[HIZ_BVH_LEVELS] * sizeof(hiz_node);
    HIZ_TRY(hiz_gpu_reserve(context->gpu, &hierarchy->nodes, bytes, HIZ_BUFFER_STATIC,
                            "hiz hierarchy"));

    hiz_node *nodes = malloc(hiz_max(bytes, 1));
    char *copy = hiz_has_buffer(view) ? malloc(hiz_max(hiz_array_bytes(view), 1)) : NULL;
    const char *bounds = hiz_has_buffer(view) ? copy : (const char *)view->memory + view->offset;
    hiz_status status = copy ? hiz_array_download(context, view, copy) : HIZ_OK;
    if (status == HIZ_OK) {
        if (nodes && bounds && hiz_bvh_build(&hierarchy->bvh, objects, bounds, nodes))
            status = hiz_gpu_write_buffer(context->gpu, &hierarchy->nodes, 0, bytes, nodes);
        else
            status = HIZ_FAIL(context, HIZ_ERROR_MEMORY, "out of memory for a BVH of %u objects",
                              objects->count);
    }
    free(copy);
    free(nodes);
    return status;
}

static hiz_status set_up_hierarchy(hiz_hierarchy *hierarchy, const hiz_objects *given)
{
    hiz_context *context = hierarchy->context;
    const hiz_gpu_limits *limits = &context->gpu->limits;
    hiz_object_set objects;
    HIZ_TRY(hiz_objects_read(context, given, &objects));
    HIZ_REQUIRE(context, objects.bounds.shape != HIZ_SHAPE_SPRITE,
                "objects.shape is HIZ_SHAPE_SPRITE, but a hierarchy holds boxes or spheres");
    HIZ_REQUIRE(context, !objects.transforms.layout,
                "objects.transforms is set, but a hierarchy is static; give world-space bounds");
    HIZ_REQUIRE(context, !objects.live_count.count,
                "objects.live_count is set, but a hierarchy is static; leave it out");
    HIZ_REQUIRE(context, !hiz_is_selected(&objects),
                "objects has meshes, a lod or a subset, but a hierarchy is static; leave them out");
    uint64_t most = limits->storage_bytes / sizeof(hiz_node);
    if (objects.count > most)
        return HIZ_FAIL(context, HIZ_ERROR_LIMIT,
                        "objects.count is %u, but this driver's limits allow a hierarchy only %u; "
                        "split it",
                        objects.count, (uint32_t)most);
    hierarchy->shape = objects.bounds.shape;
    hierarchy->bvh = hiz_bvh_plan(objects.count);
    if (objects.count > 0)
        HIZ_TRY(upload_nodes(hierarchy, &objects));
    return hiz_gpu_grow(context->gpu, &hierarchy->queue,
                        (uint64_t)hiz_hierarchy_queue(hierarchy).count * HIZ_WORD, "hiz queue");
}

hiz_status hiz_hierarchy_create(hiz_context *context, const hiz_objects *objects,
                                hiz_hierarchy **hierarchy)
{
    HIZ_TRY(hiz_handle_allocate(context, "hierarchy", sizeof **hierarchy, hierarchy));
    hiz_status status = hiz_end_call(context, set_up_hierarchy(*hierarchy, objects));
    if (status != HIZ_OK) {
        hiz_hierarchy_destroy(*hierarchy);
        *hierarchy = NULL;
    }
    return status;
}

void hiz_hierarchy_destroy(hiz_hierarchy *hierarchy)
{
    if (!hierarchy)
        return;
    hiz_gpu_release_buffer(hierarchy->context->gpu, &hierarchy->nodes);
    hiz_gpu_release_buffer(hierarchy->context->gpu, &hierarchy->queue);
    hiz_handle_free(hierarchy->context, hierarchy);
}

hiz_status hiz_hierarchy_leaves(hiz_context *context, const hiz_hierarchy *hierarchy,
                                hiz_object_set *leaves)
{
    HIZ_REQUIRE(context, hierarchy->context == context,
                "desc.hierarchy was made from another hiz_context");
    *leaves =
        (hiz_object_set){.count = hierarchy->bvh.counts[HIZ_LEAVES],
                         .bounds = {hiz_hierarchy_nodes(hierarchy, HIZ_LEAVES, HIZ_LEAVES),
                                    hierarchy->shape, .second_part = offsetof(hiz_node, second)}};
    return HIZ_OK;
}
