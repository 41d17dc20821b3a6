/* Draws the depth of batches of a scene's instances. */
#ifndef EXAMPLES_VULKAN_DEPTH_RENDERER_H
#define EXAMPLES_VULKAN_DEPTH_RENDERER_H

#include "examples/vulkan/scene_buffers.h"

typedef struct {
    const vulkan_device *vk;
    const scene_buffers *scene;
    vulkan_depth depth;
    VkRenderPass pass;
    VkFramebuffer framebuffer;
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool descriptors;
    VkDescriptorSet set;
    VkPipelineLayout layout;
    VkPipeline pipeline;
} depth_renderer;

depth_renderer depth_renderer_create(const vulkan_device *vk, const scene_buffers *buffers,
                                     VkExtent2D size);
void depth_renderer_destroy(const depth_renderer *painter);

typedef enum { CLEAR_DEPTH, KEEP_DEPTH } depth_start;

/* Records one render pass. Its viewport has a negative height, so that clip y points up. */
void depth_renderer_draw(depth_renderer *painter, VkCommandBuffer commands, depth_start start,
                         mat4s world_to_clip, const batches *drawn);

#endif
