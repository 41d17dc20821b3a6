#include "tools/vulkan/resources.h"

#include "tools/vulkan/submission.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

#define ANY_ACCESS (VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT)
#define MAPPABLE (VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT)

static const VkImageSubresourceRange whole_depth = {VK_IMAGE_ASPECT_DEPTH_BIT, 0, 1, 0, 1};

/* Returns UINT32_MAX if none of the allowed types has those properties. */
static uint32_t memory_type(const vulkan_device *vk, uint32_t allowed, VkMemoryPropertyFlags wanted)
{
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(vk->physical, &memory);
    for (uint32_t type = 0; type < memory.memoryTypeCount; type++)
        if (allowed >> type & 1 && (memory.memoryTypes[type].propertyFlags & wanted) == wanted)
            return type;
    return UINT32_MAX;
}

/* The CPU reads uncached memory very slowly, so that is the second choice. */
static VkDeviceMemory allocate_memory(const vulkan_device *vk, VkMemoryRequirements needs,
                                      bool is_mapped)
{
    uint32_t type = memory_type(vk, needs.memoryTypeBits,
                                is_mapped ? MAPPABLE | VK_MEMORY_PROPERTY_HOST_CACHED_BIT
                                          : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    if (type == UINT32_MAX)
        type = memory_type(vk, needs.memoryTypeBits, is_mapped ? MAPPABLE : 0);
    const VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                       .allocationSize = needs.size,
                                       .memoryTypeIndex = type};
    VkDeviceMemory memory = VK_NULL_HANDLE;
    REQUIRE_VULKAN(vkAllocateMemory(vk->device, &info, NULL, &memory));
    return memory;
}

static vulkan_buffer create_buffer(const vulkan_device *vk, VkDeviceSize size, bool is_mapped)
{
    vulkan_buffer buffer = {.size = size};
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = size,
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                 VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
                 VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    REQUIRE_VULKAN(vkCreateBuffer(vk->device, &info, NULL, &buffer.handle));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(vk->device, buffer.handle, &needs);
    buffer.memory = allocate_memory(vk, needs, is_mapped);
    REQUIRE_VULKAN(vkBindBufferMemory(vk->device, buffer.handle, buffer.memory, 0));
    return buffer;
}

vulkan_buffer vulkan_mapped_buffer(const vulkan_device *vk, VkDeviceSize size)
{
    vulkan_buffer buffer = create_buffer(vk, size, true);
    REQUIRE_VULKAN(vkMapMemory(vk->device, buffer.memory, 0, size, 0, &buffer.mapping));
    return buffer;
}

void vulkan_buffer_destroy(const vulkan_device *vk, const vulkan_buffer *buffer)
{
    vkDestroyBuffer(vk->device, buffer->handle, NULL);
    vkFreeMemory(vk->device, buffer->memory, NULL);
}

static void full_barrier(VkCommandBuffer commands)
{
    const VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                     .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                     .dstAccessMask = ANY_ACCESS};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1, &barrier, 0, NULL, 0, NULL);
}

void vulkan_buffer_copy(VkCommandBuffer commands, const vulkan_buffer *from,
                        const vulkan_buffer *to)
{
    full_barrier(commands);
    vkCmdCopyBuffer(commands, from->handle, to->handle, 1, &(VkBufferCopy){.size = from->size});
    full_barrier(commands);
}

typedef struct {
    vulkan_buffer staging;
    submission work;
} upload;

static upload begin_upload(const vulkan_device *vk, VkDeviceSize size, const void *data)
{
    const upload begun = {vulkan_mapped_buffer(vk, size), submission_create(vk)};
    memcpy(begun.staging.mapping, data, size);
    submission_begin(&begun.work);
    return begun;
}

static void finish_upload(const upload *begun)
{
    submission_submit(&begun->work);
    submission_wait(&begun->work);
    submission_destroy(&begun->work);
    vulkan_buffer_destroy(begun->work.vk, &begun->staging);
}

vulkan_buffer vulkan_device_buffer(const vulkan_device *vk, VkDeviceSize size, const void *data)
{
    const vulkan_buffer buffer = create_buffer(vk, size, false);
    if (data) {
        const upload begun = begin_upload(vk, size, data);
        vulkan_buffer_copy(begun.work.commands, &begun.staging, &buffer);
        finish_upload(&begun);
    }
    return buffer;
}

void vulkan_depth_transition(VkCommandBuffer commands, vulkan_depth *depth, VkImageLayout layout)
{
    const VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                          .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                          .dstAccessMask = ANY_ACCESS,
                                          .oldLayout = depth->layout,
                                          .newLayout = layout,
                                          .image = depth->handle,
                                          .subresourceRange = whole_depth};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
    depth->layout = layout;
}

static VkBufferImageCopy all_pixels(const vulkan_depth *depth)
{
    return (VkBufferImageCopy){.imageSubresource = {VK_IMAGE_ASPECT_DEPTH_BIT, 0, 0, 1},
                               .imageExtent = {depth->size.width, depth->size.height, 1}};
}

void vulkan_depth_copy(VkCommandBuffer commands, vulkan_depth *from, const vulkan_buffer *to)
{
    const VkBufferImageCopy region = all_pixels(from);
    vulkan_depth_transition(commands, from, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    vkCmdCopyImageToBuffer(commands, from->handle, from->layout, to->handle, 1, &region);
}

static void upload_depth(const vulkan_device *vk, vulkan_depth *to, const float *data)
{
    const upload begun = begin_upload(vk, sizeof *data * to->size.width * to->size.height, data);
    const VkBufferImageCopy region = all_pixels(to);
    VkCommandBuffer commands = begun.work.commands;
    vulkan_depth_transition(commands, to, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vkCmdCopyBufferToImage(commands, begun.staging.handle, to->handle, to->layout, 1, &region);
    vulkan_depth_transition(commands, to, VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL);
    finish_upload(&begun);
}

vulkan_depth vulkan_depth_create(const vulkan_device *vk, VkExtent2D size, const float *data)
{
    const uint32_t most = vk->properties.limits.maxImageDimension2D;
    if (size.width > most || size.height > most)
        errx(EXIT_FAILURE, "the device's images end at %ux%u: try a smaller size", most, most);
    vulkan_depth depth = {.size = size};
    const VkImageCreateInfo image = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = VULKAN_DEPTH_FORMAT,
        .extent = {size.width, size.height, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT |
                 VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    REQUIRE_VULKAN(vkCreateImage(vk->device, &image, NULL, &depth.handle));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(vk->device, depth.handle, &needs);
    depth.memory = allocate_memory(vk, needs, false);
    REQUIRE_VULKAN(vkBindImageMemory(vk->device, depth.handle, depth.memory, 0));

    const VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                        .image = depth.handle,
                                        .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                        .format = VULKAN_DEPTH_FORMAT,
                                        .subresourceRange = whole_depth};
    REQUIRE_VULKAN(vkCreateImageView(vk->device, &view, NULL, &depth.view));
    if (data)
        upload_depth(vk, &depth, data);
    return depth;
}

void vulkan_depth_destroy(const vulkan_device *vk, const vulkan_depth *depth)
{
    vkDestroyImageView(vk->device, depth->view, NULL);
    vkDestroyImage(vk->device, depth->handle, NULL);
    vkFreeMemory(vk->device, depth->memory, NULL);
}
