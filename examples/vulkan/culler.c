#include "examples/vulkan/culler.h"

#include "tools/require.h"

#include <err.h>
#include <hiz_vulkan.h>
#include <sys/param.h>

/* These are the limits that hiz.h states. */
enum { MAX_CLUSTER_CAPACITY = 1 << 27, BYTES_PER_CLUSTER = 8 };

/* libhiz reads a field of the host's own structs in place. */
#define FIELD(buffer, type, field)                                                                 \
    HIZ_VULKAN_ARRAY((buffer).handle, (buffer).size, .stride = sizeof(type),                       \
                     .offset = offsetof(type, field))
#define PACKED(buffer) HIZ_VULKAN_ARRAY((buffer).handle, (buffer).size)

static hiz_context *join_device(const vulkan_device *vk)
{
    char message[512] = "";
    const hiz_vulkan_desc *desc = HIZ_DESC(
        hiz_vulkan_desc, .get_instance_proc_addr = vkGetInstanceProcAddr, .instance = vk->instance,
        .physical_device = vk->physical, .device = vk->device, .queue_family = vk->queue_family,
        .enabled_features = &vk->features, .message = message, .message_size = sizeof message);
    hiz_context *context = NULL;
    if (hiz_vulkan_context_create(desc, &context) != HIZ_OK)
        errx(EXIT_FAILURE, "%s", message);
    return context;
}

/* Only the clusters of visible instances need room, so a scene past the limits may still fit. */
static uint32_t list_capacity(hiz_context *context, const scene_buffers *buffers)
{
    if (!buffers->cluster_count)
        return buffers->instance_count;
    hiz_capabilities limits = {.struct_size = sizeof limits};
    require_hiz(context, hiz_context_get_capabilities(context, &limits));
    return MIN(buffers->placed_clusters,
               MIN(MAX_CLUSTER_CAPACITY, limits.max_storage_block_bytes / BYTES_PER_CLUSTER));
}

vulkan_culler culler_create(depth_renderer *painter)
{
    const vulkan_device *vk = painter->vk;
    hiz_context *context = join_device(vk);
    vulkan_culler culler = {painter, context, .capacity = list_capacity(context, painter->scene)};

    /* The flag stands for the viewport's negative height. */
    const hiz_conventions *conventions =
        HIZ_DESC(hiz_conventions, .depth = HIZ_DEPTH_STANDARD, .clip = HIZ_CLIP_ZERO_TO_ONE,
                 .matrix_layout = HIZ_MATRIX_COLUMN_MAJOR, .flags = HIZ_VIEW_FLIP_Y);
    const hiz_pyramid_desc *pyramid =
        HIZ_DESC(hiz_pyramid_desc, .conventions = conventions, .width = painter->depth.size.width,
                 .height = painter->depth.size.height);
    require_hiz(context, hiz_pyramid_create(context, pyramid, &culler.pyramid));
    require_hiz(context, hiz_history_create(context, &culler.history));

    for (int phase = REPLAY; phase <= QUERY; phase++) {
        culler.phases[phase] =
            (batches){vulkan_device_buffer(vk, painter->scene->templates.size, NULL),
                      vulkan_device_buffer(vk, culler.capacity * sizeof(uint32_t), NULL)};
        culler.reports[phase] = vulkan_device_buffer(vk, HIZ_REPORT_WORDS * sizeof(uint32_t), NULL);
    }
    return culler;
}

void culler_destroy(const vulkan_culler *culler)
{
    for (int phase = REPLAY; phase <= QUERY; phase++) {
        vulkan_buffer_destroy(culler->painter->vk, &culler->phases[phase].commands);
        vulkan_buffer_destroy(culler->painter->vk, &culler->phases[phase].instances);
        vulkan_buffer_destroy(culler->painter->vk, &culler->reports[phase]);
    }
    hiz_history_destroy(culler->history);
    hiz_pyramid_destroy(culler->pyramid);
    hiz_context_destroy(culler->context);
}

/* The replay hands out what the last frame saw, and the query what has become visible since. */
static void cull(const vulkan_culler *culler, int phase)
{
    const scene_buffers *in = culler->painter->scene;
    const hiz_clusters *clusters =
        HIZ_DESC(hiz_clusters, .count = in->cluster_count, .capacity = culler->capacity,
                 .ranges = FIELD(in->levels, mesh_level, clusters),
                 .bounds = FIELD(in->clusters, mesh_cluster, bounds));
    const hiz_meshes *meshes = HIZ_DESC(hiz_meshes, .count = in->mesh_count,
                                        .clusters = in->cluster_count ? clusters : NULL);
    const hiz_objects *objects =
        HIZ_DESC(hiz_objects, .count = in->instance_count, .meshes = meshes,
                 .bounds = FIELD(in->meshes, mesh_entry, bounds),
                 .mesh_indices = FIELD(in->instances, scene_instance, mesh),
                 .transforms = FIELD(in->instances, scene_instance, to_world),
                 .transform_layout = HIZ_TRANSFORM_3X4_ROW_MAJOR);

    const batches *out = &culler->phases[phase];
    const hiz_batch_list *list =
        HIZ_DESC(hiz_batch_list, .command_bytes = sizeof(VkDrawIndexedIndirectCommand),
                 .templates = PACKED(in->templates), .commands = PACKED(out->commands),
                 .instances = PACKED(out->instances));
    const hiz_outputs *outputs =
        HIZ_DESC(hiz_outputs, .batches = list, .report = PACKED(culler->reports[phase]));
    const hiz_query_desc *query = HIZ_DESC(hiz_query_desc, .objects = objects, .outputs = outputs,
                                           .history = culler->history);
    require_hiz(culler->context, phase == REPLAY ? hiz_history_replay(culler->history, query)
                                                 : hiz_query_aabbs(culler->pyramid, query));
}

/* The change of layout is the host's. libhiz records every other barrier that its calls need. */
static void rebuild(const vulkan_culler *culler, VkCommandBuffer commands, mat4s world_to_clip)
{
    vulkan_depth *depth = &culler->painter->depth;
    vulkan_depth_transition(commands, depth, VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL);
    const hiz_depth_source *source =
        HIZ_DESC(hiz_depth_source, .vulkan_view = (uint64_t)depth->view,
                 .vulkan_layout = depth->layout, .vulkan_format = VULKAN_DEPTH_FORMAT,
                 .vulkan_width = depth->size.width, .vulkan_height = depth->size.height);
    const hiz_rebuild_desc *desc =
        HIZ_DESC(hiz_rebuild_desc, .source = source, .world_to_clip = world_to_clip.raw[0]);
    require_hiz(culler->context, hiz_pyramid_rebuild(culler->pyramid, desc));
}

void culler_record(const vulkan_culler *culler, VkCommandBuffer commands, uint64_t serial,
                   mat4s world_to_clip)
{
    depth_renderer *painter = culler->painter;
    require_hiz(culler->context, hiz_vulkan_begin(culler->context, commands, serial));
    cull(culler, REPLAY);
    depth_renderer_draw(painter, commands, CLEAR_DEPTH, world_to_clip, &culler->phases[REPLAY]);
    rebuild(culler, commands, world_to_clip);
    cull(culler, QUERY);
    depth_renderer_draw(painter, commands, KEEP_DEPTH, world_to_clip, &culler->phases[QUERY]);
    require_hiz(culler->context, hiz_vulkan_end(culler->context));
}

void culler_finished(const vulkan_culler *culler, uint64_t serial)
{
    require_hiz(culler->context, hiz_vulkan_finished(culler->context, serial));
}
