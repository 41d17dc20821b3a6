#include "tests/support/vulkan/resources.h"

#include "tests/support/gl.h"

#include <string.h>

enum { MAX_ALLOCATIONS = 1024, LEAST_BYTES = 1 << 16 };

/* Holds one resource at a time. */
typedef struct {
    VkDeviceMemory memory;
    VkDeviceSize size;
    uint32_t type;
    void *mapping;
    VkBuffer buffer;
    VkImage image;
} allocation;

static allocation allocations[MAX_ALLOCATIONS];
static size_t allocation_count;

static uint32_t find_type(uint32_t allowed, bool is_mapped)
{
    const VkMemoryPropertyFlags wanted = is_mapped ? VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                                         VK_MEMORY_PROPERTY_HOST_COHERENT_BIT |
                                                         VK_MEMORY_PROPERTY_HOST_CACHED_BIT
                                                   : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    VkPhysicalDeviceMemoryProperties memory;
    vk.GetPhysicalDeviceMemoryProperties(vulkan.physical_device, &memory);
    for (uint32_t type = 0; type < memory.memoryTypeCount; type++)
        if (allowed >> type & 1 && (memory.memoryTypes[type].propertyFlags & wanted) == wanted)
            return type;
    fail_msg("the device has no memory with the flags 0x%x", wanted);
    return 0;
}

static void destroy_resource(void *thing)
{
    allocation *owner = thing;
    vk.DestroyBuffer(vulkan.device, owner->buffer, NULL);
    vk.DestroyImage(vulkan.device, owner->image, NULL);
    owner->buffer = VK_NULL_HANDLE;
    owner->image = VK_NULL_HANDLE;
}

static allocation *take_allocation(VkMemoryRequirements needs, bool is_mapped)
{
    VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 .allocationSize = LEAST_BYTES,
                                 .memoryTypeIndex = find_type(needs.memoryTypeBits, is_mapped)};
    while (info.allocationSize < needs.size)
        info.allocationSize *= 2;
    allocation *found = allocations;
    while (found < allocations + allocation_count &&
           (found->buffer || found->image || found->type != info.memoryTypeIndex ||
            found->size != info.allocationSize))
        found++;
    if (found == allocations + allocation_count) {
        assert_true(allocation_count < MAX_ALLOCATIONS);
        *found = (allocation){.size = info.allocationSize, .type = info.memoryTypeIndex};
        assert_vk(vk.AllocateMemory(vulkan.device, &info, NULL, &found->memory));
        allocation_count++;
    }
    if (is_mapped && !found->mapping)
        assert_vk(vk.MapMemory(vulkan.device, found->memory, 0, VK_WHOLE_SIZE, 0, &found->mapping));
    release_later(destroy_resource, found);
    return found;
}

void free_device_memory(void)
{
    while (allocation_count > 0)
        vk.FreeMemory(vulkan.device, allocations[--allocation_count].memory, NULL);
}

static vulkan_buffer make_vulkan_buffer(size_t bytes, bool is_mapped)
{
    const VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                     .size = bytes,
                                     .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                              VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                              VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    VkBuffer buffer = VK_NULL_HANDLE;
    VkMemoryRequirements needs;
    assert_vk(vk.CreateBuffer(vulkan.device, &info, NULL, &buffer));
    vk.GetBufferMemoryRequirements(vulkan.device, buffer, &needs);
    allocation *owner = take_allocation(needs, is_mapped);
    owner->buffer = buffer;
    assert_vk(vk.BindBufferMemory(vulkan.device, buffer, owner->memory, 0));
    return (vulkan_buffer){*HIZ_VULKAN_ARRAY(buffer, bytes), buffer, owner->mapping};
}

vulkan_buffer make_device_buffer(size_t bytes)
{
    return make_vulkan_buffer(bytes, false);
}

vulkan_buffer make_mapped_buffer(const void *data, size_t bytes)
{
    const vulkan_buffer buffer = make_vulkan_buffer(bytes, true);
    if (data)
        memcpy(buffer.mapping, data, bytes);
    for (size_t i = 0; !data && i < bytes / sizeof(uint32_t); i++)
        ((uint32_t *)buffer.mapping)[i] = GUARD_WORD;
    return buffer;
}

static void destroy_view(void *view)
{
    vk.DestroyImageView(vulkan.device, view, NULL);
}

static VkImageView make_view(const vulkan_image *image, VkImageViewType type,
                             VkImageSubresourceRange range)
{
    const VkImageViewCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                        .image = image->handle,
                                        .viewType = type,
                                        .format = image->source.vulkan_format,
                                        .subresourceRange = range};
    VkImageView view = VK_NULL_HANDLE;
    assert_vk(vk.CreateImageView(vulkan.device, &info, NULL, &view));
    release_later(destroy_view, view);
    return view;
}

VkImageView make_layer_view(const vulkan_image *image, uint32_t layer)
{
    return make_view(image, VK_IMAGE_VIEW_TYPE_2D,
                     (VkImageSubresourceRange){image->aspects, 0, 1, layer, 1});
}

static VkImageViewType view_type_of(uint32_t kind)
{
    switch (kind) {
    case HIZ_SOURCE_TEXTURE_2D_ARRAY:
    case HIZ_SOURCE_TEXTURE_2D_MULTISAMPLE_ARRAY:
        return VK_IMAGE_VIEW_TYPE_2D_ARRAY;
    case HIZ_SOURCE_TEXTURE_CUBE_MAP:
        return VK_IMAGE_VIEW_TYPE_CUBE;
    case HIZ_SOURCE_TEXTURE_CUBE_MAP_ARRAY:
        return vulkan.features.imageCubeArray ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY
                                              : VK_IMAGE_VIEW_TYPE_2D_ARRAY;
    default:
        return VK_IMAGE_VIEW_TYPE_2D;
    }
}

static VkImageAspectFlags aspects_of(VkFormat format)
{
    return format < VK_FORMAT_D16_UNORM ? VK_IMAGE_ASPECT_COLOR_BIT
           : format < VK_FORMAT_S8_UINT ? VK_IMAGE_ASPECT_DEPTH_BIT
                                        : VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT;
}

bool has_sample_count(uint32_t count)
{
    VkImageFormatProperties most = {0};
    vk.GetPhysicalDeviceImageFormatProperties(
        vulkan.physical_device, VK_FORMAT_R32_SFLOAT, VK_IMAGE_TYPE_2D, VK_IMAGE_TILING_OPTIMAL,
        VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, 0, &most);
    return count > 1 && !(count & (count - 1)) && most.sampleCounts & count;
}

vulkan_image make_vulkan_image(hiz_depth_source shape)
{
    vulkan_image image = {shape, .aspects = aspects_of(shape.vulkan_format)};
    image.source.struct_size = sizeof image.source;
    image.source.vulkan_layers = shape.vulkan_layers ? shape.vulkan_layers : 1;
    const VkImageViewType type = view_type_of(shape.kind);
    const bool is_cube = type == VK_IMAGE_VIEW_TYPE_CUBE || type == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY;
    const VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .flags = is_cube ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = shape.vulkan_format,
        .extent = {shape.vulkan_width, shape.vulkan_height, 1},
        .mipLevels = 1,
        .arrayLayers = image.source.vulkan_layers,
        .samples = shape.vulkan_samples ? shape.vulkan_samples : VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                 (image.aspects == VK_IMAGE_ASPECT_COLOR_BIT
                      ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT
                      : VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT)};
    VkMemoryRequirements needs;
    assert_vk(vk.CreateImage(vulkan.device, &info, NULL, &image.handle));
    vk.GetImageMemoryRequirements(vulkan.device, image.handle, &needs);
    allocation *owner = take_allocation(needs, false);
    owner->image = image.handle;
    assert_vk(vk.BindImageMemory(vulkan.device, image.handle, owner->memory, 0));
    const VkImageSubresourceRange sampled = {image.aspects & ~VK_IMAGE_ASPECT_STENCIL_BIT, 0, 1, 0,
                                             info.arrayLayers};
    image.source.vulkan_view = (uint64_t)make_view(&image, type, sampled);
    return image;
}

void change_layout(VkCommandBuffer commands, vulkan_image *image, VkImageLayout layout)
{
    const VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .oldLayout = image->source.vulkan_layout,
        .newLayout = layout,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image->handle,
        .subresourceRange = {image->aspects, 0, VK_REMAINING_MIP_LEVELS, 0,
                             VK_REMAINING_ARRAY_LAYERS}};
    vk.CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                          VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
    image->source.vulkan_layout = layout;
}
