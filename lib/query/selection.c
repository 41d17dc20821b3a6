#include "lib/query/selection.h"

#include "lib/base/numbers.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

HIZ_KERNEL(subset);
HIZ_KERNEL(select);
HIZ_KERNEL(levels);

static bool has_level_chains(const hiz_object_set *objects)
{
    return objects->meshes.level_ranges.element_bytes != 0;
}

static uint32_t take_words(uint64_t *end, uint64_t count)
{
    *end += count;
    return (uint32_t)(*end - count);
}

/* Returns the workspace's size in words. */
static uint64_t lay_out(const hiz_object_set *objects, const hiz_output_set *outputs,
                        hiz_workspace_parameters *layout)
{
    const hiz_mesh_set *meshes = &objects->meshes;
    bool has_clusters = hiz_has_cluster_items(objects, outputs);
    uint64_t count = objects->count, batches = outputs->batches.templates.count;
    uint64_t clusters = has_clusters ? meshes->clusters.capacity : 0;
    uint64_t end = WORKSPACE_HEADER_WORDS;
    *layout = (hiz_workspace_parameters){.mesh_count = meshes->count,
                                         .level_count = meshes->level_count,
                                         .cluster_count = meshes->clusters.bounds.view.count};
    layout->group_sizes = take_words(&end, outputs->batches.counts.count);
    layout->batch_sizes = take_words(&end, batches);
    layout->subset_bits = take_words(&end, objects->has_subset ? hiz_divide_up(count, 32) : 0);
    layout->batch_bases = take_words(&end, batches);
    layout->meshes = take_words(&end, count);
    layout->levels = has_level_chains(objects) ? take_words(&end, count) : layout->meshes;
    layout->placements = take_words(&end, has_clusters ? PLACEMENT_WORDS * count : 0);
    layout->item_instances = take_words(&end, clusters);
    layout->ranks = take_words(&end, has_clusters                 ? clusters
                                     : outputs->batches.is_wanted ? count
                                                                  : 0);
    return end;
}

static hiz_status make_workspace(hiz_context *context, hiz_object_set *objects,
                                 const hiz_output_set *outputs)
{
    hiz_workspace *workspace = &objects->workspace;
    hiz_buffer *scratch = &context->scratch[HIZ_SCRATCH_WORKSPACE];
    uint64_t words = lay_out(objects, outputs, &workspace->layout);
    if (words * HIZ_WORD > context->gpu->limits.storage_bytes)
        return HIZ_FAIL(context, HIZ_ERROR_LIMIT,
                        "objects.count of %u and clusters.capacity of %u need %" PRIu64
                        " bytes, past this driver's max_storage_block_bytes of %" PRIu64
                        "; split the query",
                        objects->count, objects->meshes.clusters.capacity, words * HIZ_WORD,
                        context->gpu->limits.storage_bytes);
    HIZ_TRY(hiz_gpu_reserve(context->gpu, scratch, words * HIZ_WORD, HIZ_BUFFER_PRIVATE,
                            "hiz workspace"));
    workspace->words = hiz_in_buffer(scratch, hiz_table(words, HIZ_WORD));
    workspace->workgroups = hiz_workspace_part(workspace, WORKSPACE_WORKGROUPS, 3);
    return HIZ_OK;
}

/* select.comp zeroes the counters itself, which saves a dispatch. It cannot if it also reads the
 * subset's bits, or if the host wants its count of bad indices. */
static bool select_zeroes_counters(const hiz_object_set *objects, const hiz_output_set *outputs)
{
    return !objects->has_subset && !hiz_has_buffer(&outputs->report);
}

static hiz_status append_select(hiz_context *context, const hiz_object_set *objects,
                                const hiz_output_set *outputs)
{
    hiz_select_parameters parameters = {.workspace = objects->workspace.layout,
                                        .object_count = objects->count,
                                        .transform_count = objects->transforms.view.count,
                                        .subset_base = objects->subset_base,
                                        .has_subset = objects->has_subset};
    uint32_t counters = objects->workspace.layout.batch_bases;
    if (select_zeroes_counters(objects, outputs))
        parameters.words_to_zero = counters;
    else
        HIZ_TRY(hiz_dispatch_clear(context, hiz_workspace_part(&objects->workspace, 0, counters)));
    uint32_t zeroing_workgroups = hiz_divide_up(parameters.words_to_zero, 4 * QUERY_THREADS);
    hiz_pass pass = {&select_kernel, HIZ_PARAMETERS(parameters),
                     .arrays[WORKSPACE_BINDING] = hiz_writing(objects->workspace.words),
                     .least_workgroups = hiz_min(zeroing_workgroups, HIZ_MAX_WORKGROUPS)};
    if (objects->has_subset) {
        hiz_pass marking = pass;
        marking.kernel = &subset_kernel;
        marking.arrays[SUBSET_INDICES_BINDING] = hiz_reading(objects->subset);
        marking.arrays[SUBSET_COUNT_BINDING] = hiz_reading(objects->subset_count);
        HIZ_TRY(hiz_dispatch_chunked(context, &marking, objects->subset.count, QUERY_THREADS));
    }
    hiz_pass_may_use(&pass, SELECT_MESHES_BINDING, hiz_reading(objects->mesh_indices),
                     OBJECTS_HAVE_MESHES);
    hiz_pass_may_use(&pass, SELECT_LIVE_BINDING, hiz_reading(objects->live_count),
                     OBJECTS_HAVE_LIVE_COUNT);
    hiz_pass_may_use(&pass, OBJECTS_INDICES_BINDING, hiz_reading(objects->transforms.indices),
                     OBJECTS_HAVE_INDICES);
    return hiz_dispatch_chunked(context, &pass, objects->count, QUERY_THREADS);
}

static hiz_status append_levels(hiz_context *context, const hiz_object_set *objects)
{
    const hiz_lod *lod = &objects->lod;
    const float *origin = objects->transforms.origin;
    hiz_levels_parameters parameters = {
        .workspace = objects->workspace.layout,
        .eye = {(float)(lod->eye[0] - origin[0]), (float)(lod->eye[1] - origin[1]),
                (float)(lod->eye[2] - origin[2])},
        .draw_distance = lod->draw_distance,
        .error_per_distance =
            lod->threshold > 0 ? fminf(lod->threshold / lod->pixels_per_unit, FLT_MAX) : 0,
        .is_orthographic = lod->flags & HIZ_LOD_ORTHOGRAPHIC};
    hiz_pass pass = {&levels_kernel, HIZ_PARAMETERS(parameters),
                     .arrays[WORKSPACE_BINDING] = hiz_writing(objects->workspace.words)};
    if (objects->has_lod) {
        pass.variant |= LEVELS_HAVE_CAMERA;
        parameters.objects = hiz_pass_reads_geometry(&pass, objects);
    }
    hiz_pass_may_use(&pass, LEVELS_RANGES_BINDING, hiz_reading(objects->meshes.level_ranges),
                     LEVELS_HAVE_CHAINS);
    hiz_pass_may_use(&pass, LEVELS_ERRORS_BINDING, hiz_reading(objects->meshes.level_errors),
                     LEVELS_HAVE_CHAINS);
    return hiz_dispatch_chunked(context, &pass, objects->count, QUERY_THREADS);
}

hiz_status hiz_selection_append(hiz_context *context, hiz_object_set *objects,
                                const hiz_output_set *outputs)
{
    if (!hiz_is_selected(objects))
        return HIZ_OK;
    HIZ_TRY(make_workspace(context, objects, outputs));
    HIZ_TRY(append_select(context, objects, outputs));
    return objects->has_lod || has_level_chains(objects) ? append_levels(context, objects) : HIZ_OK;
}
