/* What the calls of hiz_vulkan.h need of the Vulkan back end. */
#ifndef HIZ_VULKAN_OPEN_H
#define HIZ_VULKAN_OPEN_H

#include <glad/vulkan.h>

#include "hiz_vulkan.h"
#include "lib/gpu/gpu.h"

hiz_status hiz_open_vulkan(const hiz_vulkan_desc *desc, hiz_logger *logger, hiz_gpu **gpu);

hiz_status hiz_vk_begin(hiz_gpu *gpu, VkCommandBuffer command_buffer, uint64_t serial);
hiz_status hiz_vk_end(hiz_gpu *gpu);
hiz_status hiz_vk_finished(hiz_gpu *gpu, uint64_t serial);

/* Without `keys`, only the mipmap is filled in. */
hiz_vulkan_bindings hiz_vk_bindings(hiz_gpu *gpu, const hiz_texture *keys,
                                    const hiz_buffer *uniforms, const hiz_texture *mipmap);

#endif
