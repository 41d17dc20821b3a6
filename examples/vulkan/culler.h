/* Two-phase occlusion culling of a scene's instances, and of their clusters if it has any. This is
 * the only part of hiz-vulkan that calls libhiz. */
#ifndef EXAMPLES_VULKAN_CULLER_H
#define EXAMPLES_VULKAN_CULLER_H

#include "examples/vulkan/depth_renderer.h"

enum { REPLAY, QUERY, PHASES };

typedef struct {
    depth_renderer *painter;
    hiz_context *context;
    hiz_pyramid *pyramid;
    hiz_history *history;
    uint32_t capacity; /* of each phase's list of instances */
    /* All frames share these, since libhiz's barriers order one frame's use after the last's. */
    batches phases[PHASES];
    vulkan_buffer reports[PHASES];
} vulkan_culler;

vulkan_culler culler_create(depth_renderer *painter);

/* All of its frames must have finished. */
void culler_destroy(const vulkan_culler *culler);

/* Records a frame that clears the depth and draws what can be seen. Serials count from 1. */
void culler_record(const vulkan_culler *culler, VkCommandBuffer commands, uint64_t serial,
                   mat4s world_to_clip);

/* Says that the GPU has finished the frames up to this one. */
void culler_finished(const vulkan_culler *culler, uint64_t serial);

#endif
