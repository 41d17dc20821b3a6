/* The host's Vulkan buffers and images. All are released after the test. None of this uses the
 * heap, since some tests count its blocks and make it fail. */
#ifndef TESTS_SUPPORT_VULKAN_RESOURCES_H
#define TESTS_SUPPORT_VULKAN_RESOURCES_H

#include "tests/support/vulkan/device.h"

typedef struct {
    hiz_array array; /* of the whole buffer */
    VkBuffer handle;
    void *mapping;
} vulkan_buffer;

vulkan_buffer make_device_buffer(size_t bytes);
/* Without `data`, every word starts as GUARD_WORD. */
vulkan_buffer make_mapped_buffer(const void *data, size_t bytes);

typedef struct {
    hiz_depth_source source; /* its view, and the layout that it is in */
    VkImage handle;
    VkImageAspectFlags aspects;
} vulkan_image;

/* `shape` needs a kind, a format and a size, and may have layers and samples. */
vulkan_image make_vulkan_image(hiz_depth_source shape);
/* Whether an R32F image can have so many samples. */
bool has_sample_count(uint32_t count);
VkImageView make_layer_view(const vulkan_image *image, uint32_t layer);
/* Records a barrier that orders every use of the image. */
void change_layout(VkCommandBuffer commands, vulkan_image *image, VkImageLayout layout);

/* Device allocations are slow, so they are used again until this is called. */
void free_device_memory(void);

#endif
