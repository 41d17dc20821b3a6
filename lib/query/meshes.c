#include "lib/query/meshes.h"

#include "lib/core/descriptor.h"

#include <float.h>
#include <math.h>

enum { MAX_CLUSTER_CAPACITY = 1 << 27, CONE_BYTES = 7 * sizeof(float) };

static hiz_status read_clusters(hiz_context *context, const hiz_clusters *given,
                                uint32_t level_count, hiz_cluster_set *clusters)
{
    hiz_clusters desc;
    HIZ_TRY(HIZ_READ(context, "objects.meshes.clusters", given, &desc));
    HIZ_TRY(hiz_require_storage_blocks(context, "objects.meshes.clusters", 8));
    HIZ_TRY(hiz_check_flags(context, "clusters.flags", desc.flags, 0));
    HIZ_TRY(hiz_check_count(context, "clusters.count", desc.count));
    HIZ_TRY(
        hiz_check_choice(context, "clusters.shape", desc.shape, 0, HIZ_SHAPE_SPRITE, "HIZ_SHAPE_"));
    HIZ_REQUIRE(context, desc.shape != HIZ_SHAPE_SPRITE,
                "clusters.shape is HIZ_SHAPE_SPRITE, but clusters are boxes or spheres");
    HIZ_REQUIRE(context, desc.capacity,
                "clusters.capacity is 0; give room for the clusters of all visible instances");
    if (desc.capacity > MAX_CLUSTER_CAPACITY)
        return HIZ_FAIL(context, HIZ_ERROR_LIMIT,
                        "clusters.capacity is %u, past the limit of %d; split the query",
                        desc.capacity, MAX_CLUSTER_CAPACITY);
    *clusters = (hiz_cluster_set){.capacity = desc.capacity,
                                  .bounds = {.view.count = desc.count, .shape = desc.shape},
                                  .ranges = hiz_table(level_count, HIZ_RANGE_BYTES)};
    HIZ_TRY(hiz_bounds_read(context, "clusters", "clusters.bounds", desc.bounds, desc.second_offset,
                            &clusters->bounds));
    HIZ_TRY(hiz_read_input(context, "clusters.ranges", desc.ranges, &clusters->ranges));
    if (!desc.cones)
        return HIZ_OK;
    clusters->cones = hiz_table(desc.count, CONE_BYTES);
    return hiz_read_input(context, "clusters.cones", desc.cones, &clusters->cones);
}

static hiz_status read_mesh_levels(hiz_context *context, const hiz_meshes *desc,
                                   hiz_mesh_set *meshes)
{
    HIZ_TRY(hiz_require_storage_blocks(context, "meshes.level_ranges", 8));
    HIZ_TRY(hiz_check_count(context, "meshes.level_count", desc->level_count));
    HIZ_REQUIRE(context, desc->level_count || !desc->count,
                "meshes.level_count is 0; give the number of levels of all meshes together");
    meshes->level_count = desc->level_count;
    meshes->level_ranges = hiz_table(desc->count, HIZ_RANGE_BYTES);
    meshes->level_errors = hiz_table(desc->level_count, sizeof(float));
    HIZ_TRY(
        hiz_read_input(context, "meshes.level_ranges", desc->level_ranges, &meshes->level_ranges));
    return hiz_read_input(context, "meshes.level_errors", desc->level_errors,
                          &meshes->level_errors);
}

hiz_status hiz_meshes_read(hiz_context *context, const hiz_meshes *given, hiz_mesh_set *meshes)
{
    hiz_meshes desc;
    HIZ_TRY(HIZ_READ(context, "objects.meshes", given, &desc));
    HIZ_TRY(hiz_check_flags(context, "meshes.flags", desc.flags, 0));
    HIZ_TRY(hiz_check_count(context, "meshes.count", desc.count));
    *meshes = (hiz_mesh_set){.count = desc.count, .level_count = desc.count};
    if (desc.level_ranges || desc.level_errors || desc.level_count)
        HIZ_TRY(read_mesh_levels(context, &desc, meshes));
    return desc.clusters
               ? read_clusters(context, desc.clusters, meshes->level_count, &meshes->clusters)
               : HIZ_OK;
}

hiz_status hiz_lod_read(hiz_context *context, const hiz_lod *given, hiz_lod *lod)
{
    HIZ_TRY(HIZ_READ(context, "objects.lod", given, lod));
    HIZ_TRY(hiz_require_storage_blocks(context, "objects.lod", 8));
    HIZ_TRY(hiz_check_flags(context, "lod.flags", lod->flags, HIZ_LOD_ORTHOGRAPHIC));
    HIZ_TRY(hiz_check_flags(context, "lod.reserved", lod->reserved, 0));
    for (int i = 0; i < 3; i++)
        HIZ_REQUIRE(context, fabs(lod->eye[i]) <= FLT_MAX, "lod.eye[%d] is %g; give a position", i,
                    lod->eye[i]);
    HIZ_REQUIRE(context, lod->threshold >= 0 && isfinite(lod->threshold),
                "lod.threshold is %g; give a number of pixels, 0 or more", lod->threshold);
    HIZ_REQUIRE(context,
                isfinite(lod->pixels_per_unit) &&
                    (lod->threshold > 0 ? lod->pixels_per_unit > 0 : lod->pixels_per_unit >= 0),
                "lod.pixels_per_unit is %g; give the pixels that one unit spans at a distance of 1",
                lod->pixels_per_unit);
    HIZ_REQUIRE(context, lod->draw_distance >= 0,
                "lod.draw_distance is %g; give a distance in world units, or 0 for no limit",
                lod->draw_distance);
    return HIZ_OK;
}
