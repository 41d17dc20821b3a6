/* Buffers and depth images, each with memory of its own. A failure ends the program. */
#ifndef TOOLS_VULKAN_RESOURCES_H
#define TOOLS_VULKAN_RESOURCES_H

#include "tools/vulkan/device.h"

/* It may hold storage, vertices, indices and indirect commands, and be copied. */
typedef struct {
    VkBuffer handle;
    VkDeviceMemory memory;
    VkDeviceSize size;
    void *mapping; /* NULL in the device's own memory */
} vulkan_buffer;

/* `data` may be NULL. If it is not, this waits for the copy. */
vulkan_buffer vulkan_device_buffer(const vulkan_device *vk, VkDeviceSize size, const void *data);
vulkan_buffer vulkan_mapped_buffer(const vulkan_device *vk, VkDeviceSize size);
void vulkan_buffer_destroy(const vulkan_device *vk, const vulkan_buffer *buffer);

/* Records a copy of all of `from`, with a barrier before it and one after it. */
void vulkan_buffer_copy(VkCommandBuffer commands, const vulkan_buffer *from,
                        const vulkan_buffer *to);

#define VULKAN_DEPTH_FORMAT VK_FORMAT_D32_SFLOAT

/* It may be drawn into, sampled and copied. */
typedef struct {
    VkImage handle;
    VkDeviceMemory memory;
    VkImageView view;
    VkExtent2D size;
    VkImageLayout layout; /* after the commands that have been recorded so far */
} vulkan_depth;

/* `data` may be NULL. If it is not, this waits for the copy, and leaves the image read-only. */
vulkan_depth vulkan_depth_create(const vulkan_device *vk, VkExtent2D size, const float *data);
void vulkan_depth_destroy(const vulkan_device *vk, const vulkan_depth *depth);

/* Records a barrier between all earlier and all later uses of the image. */
void vulkan_depth_transition(VkCommandBuffer commands, vulkan_depth *depth, VkImageLayout layout);

/* Records a copy of the image, as rows of floats. */
void vulkan_depth_copy(VkCommandBuffer commands, vulkan_depth *from, const vulkan_buffer *to);

#endif
