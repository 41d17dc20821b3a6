#include "tools/two_phase_instances.h"

#include "tools/gpu.h"
#include "tools/require.h"

#include <stb_ds.h>

/* These are the limits that hiz.h states. */
enum { MAX_CLUSTER_CAPACITY = 1 << 27, BYTES_PER_CLUSTER = 8 };

/* libhiz reads a field of the host's own structs in place. */
#define FIELD(name, type, field)                                                                   \
    HIZ_DESC(hiz_array, .buffer = (name), .stride = sizeof(type), .offset = offsetof(type, field))
#define PACKED(name) ((name) ? HIZ_DESC(hiz_array, .buffer = (name)) : NULL)

/* Only the clusters of visible instances need room, so a scene past the limits may still fit. */
static uint32_t cluster_capacity(hiz_context *context, const instance_renderer *painter)
{
    hiz_capabilities limits = {.struct_size = sizeof limits};
    require_hiz(context, hiz_context_get_capabilities(context, &limits));
    const double most =
        fmin(MAX_CLUSTER_CAPACITY, (double)limits.max_storage_block_bytes / BYTES_PER_CLUSTER);
    return (uint32_t)fmin((double)painter->placed_clusters, most);
}

two_phase_instances two_phase_instances_create(hiz_context *context,
                                               const instance_renderer *painter,
                                               instance_culling options)
{
    two_phase_instances culler = {
        .context = context,
        .painter = painter,
        .options = options,
        .pyramid = two_phase_pyramid(context, options.kind, options.precision),
        .templates = options.clusters ? painter->cluster_templates : painter->level_templates,
        .capacity =
            options.clusters ? cluster_capacity(context, painter) : painter->world->object_count,
    };
    require_hiz(context, hiz_history_create(context, &culler.history));
    for (int phase = REPLAY; phase <= QUERY; phase++)
        culler.phases[phase] = (batch_buffers){
            .commands = gpu_buffer(culler.templates.count * sizeof(draw_command), NULL),
            .instances = gpu_buffer(culler.capacity * sizeof(uint32_t), NULL),
            .count = renderer_has_draw_count() ? gpu_buffer(sizeof(uint32_t), NULL) : 0,
            .slots = culler.templates.count};
    return culler;
}

void two_phase_instances_destroy(two_phase_instances *culler)
{
    for (int phase = REPLAY; phase <= QUERY; phase++)
        batch_buffers_destroy(&culler->phases[phase]);
    hiz_history_destroy(culler->history);
    hiz_pyramid_destroy(culler->pyramid);
    *culler = (two_phase_instances){0};
}

void two_phase_instances_cull(const two_phase_instances *culler, int phase)
{
    const instance_renderer *painter = culler->painter;
    const bool has_levels = culler->options.threshold > 0;
    const hiz_clusters *clusters = HIZ_DESC(
        hiz_clusters, .count = arrlenu(painter->tables.clusters),
        .ranges = FIELD(painter->levels, mesh_level, clusters),
        .bounds = FIELD(painter->clusters, mesh_cluster, bounds), .capacity = culler->capacity);
    const hiz_meshes *meshes =
        HIZ_DESC(hiz_meshes, .count = arrlenu(painter->tables.meshes),
                 .level_count = has_levels ? arrlenu(painter->tables.levels) : 0,
                 .level_ranges = has_levels ? FIELD(painter->meshes, mesh_entry, levels) : NULL,
                 .level_errors = has_levels ? FIELD(painter->levels, mesh_level, error) : NULL,
                 .clusters = culler->options.clusters ? clusters : NULL);
    const hiz_objects *objects =
        HIZ_DESC(hiz_objects, .count = painter->world->object_count,
                 .bounds = FIELD(painter->meshes, mesh_entry, bounds),
                 .transforms = FIELD(painter->instances, scene_instance, to_world),
                 .transform_layout = HIZ_TRANSFORM_3X4_ROW_MAJOR,
                 .mesh_indices = FIELD(painter->instances, scene_instance, mesh), .meshes = meshes,
                 .lod = has_levels ? &culler->lod : NULL);

    const batch_buffers out = culler->phases[phase];
    const hiz_batch_list *batches =
        HIZ_DESC(hiz_batch_list, .command_bytes = sizeof(draw_command),
                 .templates = PACKED(culler->templates.commands), .commands = PACKED(out.commands),
                 .instances = PACKED(out.instances), .counts = PACKED(out.count));
    const hiz_outputs *outputs =
        HIZ_DESC(hiz_outputs, .batches = batches, .report = PACKED(culler->reports[phase]),
                 .result_format = HIZ_RESULT_REASON,
                 .results = phase == QUERY ? PACKED(culler->reasons) : NULL,
                 .levels = phase == QUERY ? PACKED(culler->levels) : NULL);
    const hiz_query_desc *query =
        HIZ_DESC(hiz_query_desc, .precision = culler->options.precision, .objects = objects,
                 .outputs = outputs, .history = culler->history);

    require_hiz(culler->context, phase == REPLAY ? hiz_history_replay(culler->history, query)
                                                 : hiz_query_aabbs(culler->pyramid, query));
}

void two_phase_instances_look(two_phase_instances *culler, const render_target *target, camera view)
{
    require_hiz(culler->context,
                hiz_pyramid_resize(culler->pyramid, target->width, target->height));
    culler->lod = camera_lod(view, target->height, culler->options.threshold);
}

void two_phase_instances_render(two_phase_instances *culler, const render_target *target,
                                render_pass pass, camera view)
{
    const mat4s world_to_clip = camera_matrix(view, target->width, target->height);
    two_phase_instances_look(culler, target, view);
    target_clear(target);
    instance_renderer_begin(culler->painter, target, pass, world_to_clip);

    two_phase_instances_cull(culler, REPLAY);
    instance_renderer_draw(culler->phases[REPLAY]);
    two_phase_rebuild(culler->context, culler->pyramid, target, world_to_clip);
    two_phase_instances_cull(culler, QUERY);
    instance_renderer_draw(culler->phases[QUERY]);
}
