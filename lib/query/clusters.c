#include "lib/query/clusters.h"

#include "lib/base/numbers.h"

HIZ_KERNEL(expand);
HIZ_KERNEL(cones);

static hiz_buffer_view entries_for(const hiz_object_set *instances)
{
    return hiz_per_object(instances->count, sizeof(uvec4));
}

static hiz_buffer_view bits_for(const hiz_object_set *instances)
{
    uint32_t words = 2 * hiz_divide_up(instances->meshes.clusters.capacity, 32);
    return hiz_table(CLUSTER_BITS_HEADER_WORDS + words, HIZ_WORD);
}

/* Both keep their contents, since the counts may grow between a replay and its query. */
static hiz_status grow_history(hiz_gpu *gpu, const hiz_object_set *instances,
                               hiz_cluster_history *history)
{
    hiz_buffer_view entries = entries_for(instances), bits = bits_for(instances);
    HIZ_TRY(hiz_gpu_grow(gpu, &history->entries, hiz_array_bytes(&entries), "hiz cluster history"));
    return hiz_gpu_grow(gpu, &history->bits, hiz_array_bytes(&bits), "hiz cluster bits");
}

/* The other phase may have had a greater capacity, so the pass gets the whole buffer. */
void hiz_pass_notes_clusters(hiz_pass *pass, const hiz_phase *phase)
{
    if (!phase->history)
        return;
    const hiz_buffer *bits = &phase->history->bits;
    pass->variant |= ITEMS_HAVE_HISTORY;
    pass->arrays[CLUSTER_BITS_BINDING] =
        hiz_writing(hiz_in_buffer(bits, hiz_table(bits->size / HIZ_WORD, HIZ_WORD)));
}

hiz_status hiz_clusters_append_expansion(hiz_context *context, const hiz_object_set *instances,
                                         const hiz_output_set *outputs, const hiz_phase *phase)
{
    const hiz_cluster_set *clusters = &instances->meshes.clusters;
    hiz_expand_parameters parameters = {.workspace = instances->workspace.layout,
                                        .last_replay = phase->last_replay,
                                        .capacity = clusters->capacity,
                                        .busy_workgroups = hiz_busy_workgroups(context)};
    hiz_pass pass = {&expand_kernel, phase->is_replay ? ITEMS_ARE_REPLAYED : 0,
                     HIZ_PARAMETERS(parameters),
                     .arrays = {[WORKSPACE_BINDING] = hiz_writing(instances->workspace.words),
                                [EXPAND_RESULTS_BINDING] = hiz_reading(outputs->packed),
                                [EXPAND_RANGES_BINDING] = hiz_reading(clusters->ranges)}};
    hiz_pass_may_use(&pass, OBJECTS_INDICES_BINDING, hiz_reading(instances->transforms.indices),
                     OBJECTS_HAVE_INDICES);
    if (phase->history) {
        HIZ_TRY(grow_history(context->gpu, instances, phase->history));
        hiz_pass_notes_clusters(&pass, phase);
        pass.arrays[CLUSTER_ENTRIES_BINDING] =
            hiz_writing(hiz_in_buffer(&phase->history->entries, entries_for(instances)));
    }
    return hiz_dispatch_chunked(context, &pass, instances->count, QUERY_THREADS);
}

void hiz_placed_clusters(const hiz_object_set *instances, hiz_object_set *clusters,
                         hiz_output_set *results)
{
    const hiz_workspace *workspace = &instances->workspace;
    uint32_t capacity = instances->meshes.clusters.capacity;
    *clusters = (hiz_object_set){.count = capacity,
                                 .bounds = instances->meshes.clusters.bounds,
                                 .transforms = instances->transforms,
                                 .meshes = instances->meshes,
                                 .workspace = *workspace,
                                 .are_clusters = true};
    /* expand.comp has looked the indices up. */
    clusters->transforms.indices = (hiz_buffer_view){0};
    *results = (hiz_output_set){
        .count = capacity,
        .packed = hiz_workspace_part(workspace, workspace->layout.ranks, capacity)};
}

hiz_status hiz_clusters_append_cones(const hiz_pyramid *pyramid, const hiz_object_set *clusters,
                                     const hiz_output_set *results, uint32_t test_variant,
                                     hiz_query_parameters parameters)
{
    /* Geometry that strays within a margin may also turn, and a later eye is not known. */
    if (!clusters->meshes.clusters.cones.element_bytes || parameters.margin > 0 ||
        test_variant & QUERY_IS_LATE || pyramid->conventions.flags & HIZ_VIEW_KEEPS_FARTHEST)
        return HIZ_OK;
    hiz_pass pass = {&cones_kernel, test_variant & QUERY_HAS_FRUSTUM, HIZ_PARAMETERS(parameters),
                     .uniforms = &pyramid->uniforms,
                     .arrays[STORE_BINDING] = hiz_writing(results->packed)};
    parameters.objects = hiz_pass_reads_objects(pyramid->context, &pass, clusters);
    pass.arrays[OBJECTS_BOUNDS_BINDING] = hiz_reading(clusters->meshes.clusters.cones);
    return hiz_dispatch_chunked(pyramid->context, &pass, clusters->count, QUERY_THREADS);
}
