/* A scene's geometry and tables on the device. */
#ifndef EXAMPLES_VULKAN_SCENE_BUFFERS_H
#define EXAMPLES_VULKAN_SCENE_BUFFERS_H

#include "tools/mesh_tables.h"
#include "tools/vulkan/resources.h"

/* Instanced commands, whose firstInstance is a place in a list of instance indices. */
typedef struct {
    vulkan_buffer commands, instances;
} batches;

typedef struct {
    vulkan_buffer vertices, indices;
    vulkan_buffer instances; /* scene_instance */
    vulkan_buffer meshes;    /* mesh_entry */
    vulkan_buffer levels;    /* mesh_level; there is one for each mesh */
    vulkan_buffer clusters;  /* mesh_cluster; empty without clusters */
    vulkan_buffer templates; /* a command for each cluster, or else for each mesh */
    batches everything;      /* these draw all instances, without clusters */
    uint32_t instance_count, mesh_count, cluster_count;
    uint64_t placed_clusters, placed_triangles; /* of all instances together */
} scene_buffers;

scene_buffers scene_buffers_create(const vulkan_device *vk, const scene *world, bool clusters);
void scene_buffers_destroy(const vulkan_device *vk, const scene_buffers *buffers);

#endif
