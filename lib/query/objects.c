#include "lib/query/objects.h"

#include "lib/core/descriptor.h"

#include <math.h>

static hiz_status read_meshes(hiz_context *context, const hiz_objects *desc, hiz_object_set *set)
{
    HIZ_REQUIRE(context, desc->meshes && desc->mesh_indices,
                "give both of objects.meshes and objects.mesh_indices, or neither");
    HIZ_TRY(hiz_meshes_read(context, desc->meshes, &set->meshes));
    set->has_meshes = true;
    set->bounds.view = hiz_table(set->meshes.count, 0);
    set->mesh_indices = hiz_per_object(desc->count, HIZ_WORD);
    return hiz_read_input(context, "objects.mesh_indices", desc->mesh_indices, &set->mesh_indices);
}

static hiz_status read_subset(hiz_context *context, const hiz_index_list *given,
                              hiz_object_set *set)
{
    hiz_index_list desc;
    HIZ_TRY(HIZ_READ(context, "objects.subset", given, &desc));
    HIZ_TRY(hiz_check_flags(context, "objects.subset.flags", desc.flags,
                            HIZ_LIST_ORDERED | HIZ_LIST_ONE_WORD_COUNT));
    HIZ_TRY(hiz_check_count(context, "objects.subset.capacity", desc.capacity));
    set->has_subset = true;
    set->subset_base = desc.base;
    set->subset = hiz_per_object(desc.capacity ? desc.capacity : set->count, HIZ_WORD);
    set->subset_count = hiz_table(1, HIZ_WORD);
    HIZ_TRY(hiz_read_input(context, "objects.subset.indices", desc.indices, &set->subset));
    return hiz_read_input(context, "objects.subset.count", desc.count, &set->subset_count);
}

static hiz_status read_selection(hiz_context *context, const hiz_objects *desc, hiz_object_set *set)
{
    if (desc->subset)
        HIZ_TRY(read_subset(context, desc->subset, set));
    set->has_lod = desc->lod != NULL;
    if (desc->lod)
        HIZ_TRY(hiz_lod_read(context, desc->lod, &set->lod));
    if (desc->transform_indices && (desc->live_count || hiz_is_selected(set)))
        HIZ_TRY(hiz_require_storage_blocks(
            context, "objects.transform_indices, with a live_count, meshes or a subset,", 5));
    if (!desc->live_count)
        return HIZ_OK;
    set->live_count = hiz_table(1, sizeof(uint32_t));
    return hiz_read_input(context, "objects.live_count", desc->live_count, &set->live_count);
}

hiz_status hiz_objects_read(hiz_context *context, const hiz_objects *given, hiz_object_set *set)
{
    hiz_objects desc;
    HIZ_TRY(HIZ_READ(context, "objects", given, &desc));
    HIZ_TRY(hiz_check_flags(context, "objects.flags", desc.flags, HIZ_OBJECTS_DOUBLE_TRANSFORMS));
    HIZ_TRY(hiz_check_count(context, "objects.count", desc.count));
    HIZ_TRY(
        hiz_check_choice(context, "objects.shape", desc.shape, 0, HIZ_SHAPE_SPRITE, "HIZ_SHAPE_"));
    HIZ_REQUIRE(context,
                desc.sprite_size == 0 || (desc.shape == HIZ_SHAPE_SPRITE && desc.sprite_size > 0 &&
                                          isfinite(desc.sprite_size)),
                "objects.sprite_size is %g; it is a positive number of pixels, for sprites only",
                desc.sprite_size);
    *set = (hiz_object_set){
        .count = desc.count,
        .bounds = {hiz_per_object(desc.count, 0), desc.shape, .sprite_size = desc.sprite_size}};
    if (desc.meshes || desc.mesh_indices)
        HIZ_TRY(read_meshes(context, &desc, set));
    HIZ_TRY(hiz_bounds_read(context, "objects", "objects.bounds", desc.bounds, desc.second_offset,
                            &set->bounds));
    HIZ_TRY(hiz_transforms_read(context, &desc, &set->transforms));
    if (set->meshes.clusters.capacity)
        HIZ_TRY(hiz_check_table_size(context, "objects.transforms", &set->transforms.view));
    return read_selection(context, &desc, set);
}

static hiz_status upload_geometry(hiz_context *context, hiz_object_set *set)
{
    HIZ_TRY(hiz_array_upload(context, &set->bounds.view, HIZ_SCRATCH_BOUNDS));
    return hiz_transforms_upload(context, &set->transforms);
}

hiz_status hiz_objects_upload_untested(hiz_context *context, hiz_object_set *set)
{
    hiz_mesh_set *meshes = &set->meshes;
    HIZ_TRY(hiz_array_upload(context, &set->live_count, HIZ_SCRATCH_LIVE_COUNT));
    if (!hiz_is_selected(set))
        return HIZ_OK;
    HIZ_TRY(hiz_array_upload(context, &set->transforms.indices, HIZ_SCRATCH_INDICES));
    HIZ_TRY(hiz_array_upload(context, &set->mesh_indices, HIZ_SCRATCH_MESH_INDICES));
    HIZ_TRY(hiz_array_upload(context, &set->subset, HIZ_SCRATCH_SUBSET));
    HIZ_TRY(hiz_array_upload(context, &set->subset_count, HIZ_SCRATCH_SUBSET_COUNT));
    HIZ_TRY(hiz_array_upload(context, &meshes->level_ranges, HIZ_SCRATCH_LEVEL_RANGES));
    HIZ_TRY(hiz_array_upload(context, &meshes->level_errors, HIZ_SCRATCH_LEVEL_ERRORS));
    HIZ_TRY(hiz_array_upload(context, &meshes->clusters.ranges, HIZ_SCRATCH_CLUSTER_RANGES));
    return set->has_lod ? upload_geometry(context, set) : HIZ_OK;
}

hiz_status hiz_objects_upload(hiz_context *context, hiz_object_set *set)
{
    hiz_cluster_set *clusters = &set->meshes.clusters;
    HIZ_TRY(upload_geometry(context, set));
    HIZ_TRY(hiz_array_upload(context, &clusters->bounds.view, HIZ_SCRATCH_CLUSTER_BOUNDS));
    HIZ_TRY(hiz_array_upload(context, &clusters->cones, HIZ_SCRATCH_CONES));
    return hiz_objects_upload_untested(context, set);
}

bool hiz_objects_overlap(const hiz_object_set *set, const hiz_buffer_view *view)
{
    if (!hiz_has_buffer(view))
        return false;
    const hiz_mesh_set *meshes = &set->meshes;
    const hiz_buffer_view *arrays[] = {&set->transforms.view,    &set->transforms.indices,
                                       &set->live_count,         &set->mesh_indices,
                                       &meshes->level_ranges,    &meshes->level_errors,
                                       &meshes->clusters.ranges, &meshes->clusters.cones};
    for (size_t i = 0; i < sizeof arrays / sizeof arrays[0]; i++)
        if (hiz_arrays_overlap(view, arrays[i]))
            return true;
    return hiz_bounds_overlap(&set->bounds, view) ||
           hiz_bounds_overlap(&meshes->clusters.bounds, view);
}

void hiz_pass_reads_selection(const hiz_context *context, hiz_pass *pass, const hiz_object_set *set)
{
    const hiz_workspace *workspace = &set->workspace;
    hiz_pass_array *live = &pass->arrays[OBJECTS_LIVE_BINDING(context->gpu->limits.storage_blocks)];
    if (set->are_clusters) {
        pass->variant |= OBJECTS_ARE_CLUSTERS;
        pass->arrays[OBJECTS_WORKSPACE_BINDING] =
            hiz_reading(hiz_workspace_part(workspace, 0, workspace->layout.ranks));
        pass->workgroups = &workspace->workgroups;
    } else if (hiz_is_selected(set)) {
        pass->variant |= OBJECTS_ARE_SELECTED;
        *live = hiz_reading(hiz_workspace_part(workspace, workspace->layout.meshes, set->count));
    } else if (set->live_count.count) {
        pass->variant |= OBJECTS_HAVE_LIVE_COUNT;
        *live = hiz_reading(set->live_count);
    }
}

hiz_objects_parameters hiz_pass_reads_geometry(hiz_pass *pass, const hiz_object_set *set)
{
    const float *origin = set->transforms.origin;
    hiz_pass_reads_bounds(pass, &set->bounds);
    hiz_pass_reads_transforms(pass, &set->transforms);
    pass->variant |= set->has_meshes ? OBJECTS_HAVE_MESHES : 0;
    return (hiz_objects_parameters){.first_part = set->bounds.first_part / HIZ_WORD,
                                    .second_part = set->bounds.second_part / HIZ_WORD,
                                    .sprite_size = fabsf(set->bounds.sprite_size),
                                    .transform_count = set->transforms.view.count,
                                    .bounds_count = set->bounds.view.count,
                                    .placements = set->workspace.layout.placements,
                                    .item_instances = set->workspace.layout.item_instances,
                                    .origin = {origin[0], origin[1], origin[2]}};
}

hiz_objects_parameters hiz_pass_reads_objects(const hiz_context *context, hiz_pass *pass,
                                              const hiz_object_set *set)
{
    hiz_pass_reads_selection(context, pass, set);
    return hiz_pass_reads_geometry(pass, set);
}
