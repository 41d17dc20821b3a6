/* A validated hiz_meshes, with its clusters, and a validated hiz_lod. */
#ifndef HIZ_MESHES_H
#define HIZ_MESHES_H

#include "lib/query/bounds.h"

/* In both, the views that were not given are all zero. */
typedef struct {
    uint32_t capacity; /* 0 if there are no clusters */
    hiz_bounds bounds;
    hiz_buffer_view ranges, cones;
} hiz_cluster_set;

typedef struct {
    uint32_t count;
    uint32_t level_count; /* a mesh without levels counts as one */
    hiz_buffer_view level_ranges, level_errors;
    hiz_cluster_set clusters;
} hiz_mesh_set;

hiz_status hiz_meshes_read(hiz_context *context, const hiz_meshes *given, hiz_mesh_set *meshes);
hiz_status hiz_lod_read(hiz_context *context, const hiz_lod *given, hiz_lod *lod);

#endif
