/* A validated hiz_objects, as objects.glsl reads it. */
#ifndef HIZ_OBJECTS_H
#define HIZ_OBJECTS_H

#include "lib/query/meshes.h"
#include "lib/query/transforms.h"
#include "shaders/query/instancing.h"

/* instancing.h describes this. */
typedef struct {
    hiz_buffer_view words;
    hiz_buffer_view workgroups; /* the indirect dispatch over the clusters */
    hiz_workspace_parameters layout;
} hiz_workspace;

/* Views that were not given are all zero. */
typedef struct {
    uint32_t count;
    hiz_bounds bounds;
    hiz_transforms transforms;
    hiz_buffer_view live_count;

    bool has_meshes, has_lod, has_subset;
    hiz_buffer_view mesh_indices, subset, subset_count;
    uint32_t subset_base;
    hiz_mesh_set meshes;
    hiz_lod lod;

    hiz_workspace workspace; /* once hiz_selection_append() has made it */
    bool are_clusters;       /* the result of hiz_placed_clusters() */
} hiz_object_set;

/* Whether select.comp decides which of the objects are tested. */
static inline bool hiz_is_selected(const hiz_object_set *set)
{
    return set->has_meshes || set->has_lod || set->has_subset;
}

/* `count` words of the workspace, from word `first`, with one for each object. */
static inline hiz_buffer_view hiz_workspace_part(const hiz_workspace *workspace, uint32_t first,
                                                 uint32_t count)
{
    hiz_buffer_view part = hiz_in_buffer(&workspace->words.buffer, hiz_per_object(count, HIZ_WORD));
    part.offset = (uint64_t)first * HIZ_WORD;
    return part;
}

hiz_status hiz_objects_read(hiz_context *context, const hiz_objects *given, hiz_object_set *set);

/* The first uploads only what a replay needs. */
hiz_status hiz_objects_upload_untested(hiz_context *context, hiz_object_set *set);
hiz_status hiz_objects_upload(hiz_context *context, hiz_object_set *set);

/* The subset does not count, since it is read before anything is written. */
bool hiz_objects_overlap(const hiz_object_set *set, const hiz_buffer_view *view);

/* These give a pass the arrays and the variant of selection.glsl, of bounds.glsl with
 * transforms.glsl, and of objects.glsl, which is all three. */
void hiz_pass_reads_selection(const hiz_context *context, hiz_pass *pass,
                              const hiz_object_set *set);
hiz_objects_parameters hiz_pass_reads_geometry(hiz_pass *pass, const hiz_object_set *set);
hiz_objects_parameters hiz_pass_reads_objects(const hiz_context *context, hiz_pass *pass,
                                              const hiz_object_set *set);

#endif
