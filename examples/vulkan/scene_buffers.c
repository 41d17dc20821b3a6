#include "examples/vulkan/scene_buffers.h"

#include "tools/memory.h"

#include <stb_ds.h>

#define UPLOAD(array) vulkan_device_buffer(vk, arrlenu(array) * sizeof *(array), array)

static VkDrawIndexedIndirectCommand command_for(table_range indices)
{
    return (VkDrawIndexedIndirectCommand){.indexCount = indices.count, .firstIndex = indices.first};
}

static vulkan_buffer upload_templates(const vulkan_device *vk, const mesh_tables *tables)
{
    VkDrawIndexedIndirectCommand *templates = NULL;
    for (size_t i = 0; i < arrlenu(tables->clusters); i++)
        arrput(templates, command_for(tables->clusters[i].indices));
    for (size_t i = 0; !tables->clusters && i < arrlenu(tables->levels); i++)
        arrput(templates, command_for(tables->levels[i].indices));
    const vulkan_buffer buffer = UPLOAD(templates);
    arrfree(templates);
    return buffer;
}

/* This is a counting sort of the instances by mesh, which fills each batch from its end. */
static batches upload_everything(const vulkan_device *vk, const scene *world,
                                 const mesh_tables *tables)
{
    const size_t mesh_count = arrlenu(tables->meshes);
    VkDrawIndexedIndirectCommand *commands = allocate(mesh_count, sizeof *commands);
    uint32_t *sorted = allocate(world->object_count, sizeof *sorted);
    for (size_t mesh = 0; mesh < mesh_count; mesh++)
        commands[mesh] = command_for(tables->levels[mesh].indices);
    for (uint32_t i = 0; i < world->object_count; i++)
        commands[world->instances[i].mesh].instanceCount++;
    for (uint32_t mesh = 0, end = 0; mesh < mesh_count; mesh++)
        commands[mesh].firstInstance = end += commands[mesh].instanceCount;
    for (uint32_t i = 0; i < world->object_count; i++)
        sorted[--commands[world->instances[i].mesh].firstInstance] = i;

    const batches all = {vulkan_device_buffer(vk, mesh_count * sizeof *commands, commands),
                         vulkan_device_buffer(vk, world->object_count * sizeof *sorted, sorted)};
    free(sorted);
    free(commands);
    return all;
}

scene_buffers scene_buffers_create(const vulkan_device *vk, const scene *world, bool clusters)
{
    mesh_tables tables = mesh_tables_build(world, (mesh_options){.clusters = clusters});
    scene_buffers buffers = {.vertices = UPLOAD(world->vertices),
                             .indices = UPLOAD(tables.indices),
                             .instances = UPLOAD(world->instances),
                             .meshes = UPLOAD(tables.meshes),
                             .levels = UPLOAD(tables.levels),
                             .templates = upload_templates(vk, &tables),
                             .everything = upload_everything(vk, world, &tables),
                             .instance_count = world->object_count,
                             .mesh_count = arrlenu(tables.meshes),
                             .cluster_count = arrlenu(tables.clusters)};
    if (tables.clusters)
        buffers.clusters = UPLOAD(tables.clusters);
    for (uint32_t i = 0; i < world->object_count; i++) {
        const mesh_level level = tables.levels[world->instances[i].mesh];
        buffers.placed_clusters += level.clusters.count;
        buffers.placed_triangles += level.indices.count / 3;
    }
    mesh_tables_free(&tables);
    return buffers;
}

void scene_buffers_destroy(const vulkan_device *vk, const scene_buffers *buffers)
{
    const vulkan_buffer all[] = {buffers->vertices,
                                 buffers->indices,
                                 buffers->instances,
                                 buffers->meshes,
                                 buffers->levels,
                                 buffers->clusters,
                                 buffers->templates,
                                 buffers->everything.commands,
                                 buffers->everything.instances};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        vulkan_buffer_destroy(vk, &all[i]);
}
