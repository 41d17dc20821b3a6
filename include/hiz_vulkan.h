/* libhiz on Vulkan 1.1. SPDX-License-Identifier: MIT
 *
 * A context from this header works with every call of hiz.h, and keeps the same promise. The host
 * owns the device, the queue and the command buffers. libhiz only records: it never submits, never
 * waits for a queue, and links no loader. These rules take the place of those for GL in hiz.h:
 * - A context and its handles are used by one thread at a time.
 * - A rebuild, a query or a replay comes between hiz_vulkan_begin() and hiz_vulkan_end(). Other
 *   calls, warm-ups included, may come at any time; between those two they may record.
 * - A call that records is made outside a render pass. It changes the compute pipeline and compute
 *   descriptor set 0, which cannot be put back. A call that fails records nothing.
 * - A call starts with a barrier after all earlier commands on the queue, and ends with one before
 *   all later ones. So the host only puts its depth into a layout that can be sampled, where libhiz
 *   leaves it, and orders other queues itself.
 * - Buffers have STORAGE_BUFFER usage, and TRANSFER_SRC where a call copies them to the CPU.
 * - Buffers and the depth's view last until their recording has finished.
 * - Handles may be destroyed at any time, but the last of a context's, or the context itself, only
 *   once all recordings have finished or the device is lost.
 */
#ifndef HIZ_VULKAN_H
#define HIZ_VULKAN_H

#include "hiz.h"

#ifndef VK_VERSION_1_1
#include <vulkan/vulkan_core.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* In C, a hiz_array in a VkBuffer of `size` bytes. Other fields may follow:
 * HIZ_VULKAN_ARRAY(boxes, sizeof cpu_boxes, .stride = 32). */
#define HIZ_VULKAN_ARRAY(buffer, ...)                                                              \
    HIZ_DESC(hiz_array, .vulkan_buffer = (uint64_t)(buffer), .vulkan_size = __VA_ARGS__)

/* Ends and submits the command buffer of the last hiz_vulkan_begin(), waits until it and all
 * earlier ones have finished, and calls hiz_vulkan_begin() with another. */
typedef VkResult (*hiz_vulkan_flush)(void *user);

typedef struct hiz_vulkan_desc {
    uint32_t struct_size;
    uint32_t queue_family; /* of the command buffers; it must have compute, and needs no graphics */
    VkPipelineCache pipeline_cache;
    PFN_vkGetInstanceProcAddr get_instance_proc_addr; /* required, as are the next three */
    VkInstance instance;                              /* made for Vulkan 1.1 or later */
    VkPhysicalDevice physical_device;
    VkDevice device;
    /* Those that the device was created with. None is needed. Cube map arrays need imageCubeArray;
     * batches need drawIndirectFirstInstance, or else `bases` or `instance_ranges`. */
    const VkPhysicalDeviceFeatures *enabled_features;
    const VkAllocationCallbacks *allocator; /* its functions must last as long as the context */
    /* Only for the calls that wait for the GPU, which are refused without it: the self-test, the
     * check, reading a level, a hierarchy from a buffer, hiz_query_visible(), and, while their
     * recording has not finished, hiz_query_finish() and waiting for a ticket without a timeout. */
    hiz_vulkan_flush flush;
    void *flush_user;
    /* The rest is as in hiz_context_desc. */
    hiz_log log;
    void *log_user;
    char *message;
    uint32_t message_size;
    uint32_t disabled_features;
} hiz_vulkan_desc;

/* HIZ_ERROR_UNSUPPORTED if this libhiz was built for OpenGL alone. */
hiz_status hiz_vulkan_context_create(const hiz_vulkan_desc *desc, hiz_context **context);

/* Names the command buffer to record into, which is in the recording state; this may itself record.
 * The serial is the host's, such as a frame number: it is at least 1, and never falls. Command
 * buffers are submitted at most once, in the order of these calls. The host may throw away all
 * those of a serial instead, and go on with a greater one: no later frame is spoilt, and their
 * tickets read as all visible.
 *
 * A new or resized pyramid is set up anew for each serial until the GPU has run one of them, so for
 * that long its depth does not last from one serial to the next, and everything is then visible. */
hiz_status hiz_vulkan_begin(hiz_context *context, VkCommandBuffer command_buffer, uint64_t serial);

/* libhiz records nothing more until the next hiz_vulkan_begin(). Call this before ending the
 * command buffer. */
hiz_status hiz_vulkan_end(hiz_context *context);

/* Says that every recording up to this serial has finished or was thrown away. Their tickets are
 * then ready, and their memory is used again, so call this in every frame. */
hiz_status hiz_vulkan_finished(hiz_context *context, uint64_t serial);

/* What the host's own shaders need. It lasts across rebuilds, but not across a resize. */
typedef struct hiz_vulkan_bindings {
    uint32_t struct_size;
    /* Set this to the HIZ_GLSL_VERSION of the hiz.glsl that the shaders were compiled with, or to 0
     * if only the mipmap is wanted. The call refuses any but this library's. */
    uint32_t glsl_version;
    /* For hiz.glsl: a combined image sampler at HIZ_TEXTURE_UNIT, and a uniform buffer at
     * HIZ_UNIFORM_BINDING, both in set HIZ_DESCRIPTOR_SET. */
    VkSampler sampler;
    VkImageView storage;
    VkBuffer uniforms;
    /* With hiz_pyramid_desc.mipmap: all its levels, to sample or to copy from. */
    VkImage mipmap;
    VkImageView mipmap_view;
    uint32_t layout; /* of both images, which the host leaves as it is: VK_IMAGE_LAYOUT_GENERAL */
    uint32_t reserved;
} hiz_vulkan_bindings;

/* These take the place of hiz_pyramid_bind() and hiz_litmap_bind(). */
hiz_status hiz_vulkan_pyramid_bindings(hiz_pyramid *pyramid, hiz_vulkan_bindings *bindings);
hiz_status hiz_vulkan_litmap_bindings(hiz_litmap *litmap, hiz_vulkan_bindings *bindings);

#ifdef __cplusplus
}
#endif

#endif
