/* Shares a few large device allocations among the resources, each at the first gap that fits. */
#include "lib/gpu/vulkan/vk.h"

#include "lib/base/numbers.h"

#include <stdlib.h>

/* Enough for a 4K pyramid. Memory that the CPU reaches may be scarce, and is needed less. */
enum { DEVICE_BLOCK_BYTES = 16 << 20, MAPPED_BLOCK_BYTES = 4 << 20 };

/* Buffers and images have blocks of their own, so bufferImageGranularity never matters. */
struct hiz_vk_block {
    hiz_vk_block *next;
    VkDeviceMemory memory;
    VkDeviceSize size;
    uint32_t type;
    bool holds_images;
    char *mapping;
    hiz_vk_resource *first;
};

static bool place_in(hiz_vk_block *block, hiz_vk_resource *resource, VkMemoryRequirements needs)
{
    VkDeviceSize start = 0;
    for (hiz_vk_resource **link = &block->first;; link = &(*link)->next_in_block) {
        start = hiz_divide_up(start, needs.alignment) * needs.alignment;
        if (start + needs.size <= (*link ? (*link)->offset : block->size)) {
            resource->next_in_block = *link;
            *link = resource;
            break;
        }
        if (!*link)
            return false;
        start = (*link)->offset + (*link)->size;
    }
    resource->block = block;
    resource->offset = start;
    resource->size = needs.size;
    resource->mapping = block->mapping ? block->mapping + start : NULL;
    return true;
}

static hiz_vk_block *add_block(hiz_vk *vk, hiz_vk_block wanted, bool is_mapped)
{
    const VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                       .allocationSize = wanted.size,
                                       .memoryTypeIndex = wanted.type};
    if (wanted.size > vk->memory.memoryHeaps[vk->memory.memoryTypes[wanted.type].heapIndex].size ||
        !hiz_vk_succeeded(vk,
                          vk->fn.AllocateMemory(vk->device, &info, vk->allocator, &wanted.memory)))
        return NULL;
    void *mapping = NULL;
    bool is_usable =
        !is_mapped || hiz_vk_succeeded(vk, vk->fn.MapMemory(vk->device, wanted.memory, 0,
                                                            VK_WHOLE_SIZE, 0, &mapping));
    hiz_vk_block *block = is_usable ? malloc(sizeof *block) : NULL;
    if (!block) {
        vk->fn.FreeMemory(vk->device, wanted.memory, vk->allocator);
        return NULL;
    }
    *block = wanted;
    block->mapping = mapping;
    block->next = vk->blocks;
    vk->blocks = block;
    return block;
}

static bool place_in_type(hiz_vk *vk, hiz_vk_resource *resource, VkMemoryRequirements needs,
                          uint32_t type, bool is_mapped)
{
    bool is_image = resource->image != VK_NULL_HANDLE;
    for (hiz_vk_block *block = vk->blocks; block; block = block->next)
        if (block->type == type && block->holds_images == is_image &&
            (block->mapping != NULL) == is_mapped && place_in(block, resource, needs))
            return true;
    const hiz_vk_block wanted = {
        .size = hiz_max(needs.size, is_mapped ? MAPPED_BLOCK_BYTES : DEVICE_BLOCK_BYTES),
        .type = type,
        .holds_images = is_image};
    hiz_vk_block *block = add_block(vk, wanted, is_mapped);
    return block && place_in(block, resource, needs);
}

/* Vulkan lists the types from the plainest to the most special, so the first that fits is best. */
static bool place(hiz_vk *vk, hiz_vk_resource *resource, VkMemoryRequirements needs,
                  hiz_vk_placement placement)
{
    bool is_mapped = placement != HIZ_VK_DEVICE;
    VkMemoryPropertyFlags required =
        is_mapped ? VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT : 0;
    VkMemoryPropertyFlags preferred = placement == HIZ_VK_TO_HOST
                                          ? VK_MEMORY_PROPERTY_HOST_CACHED_BIT
                                          : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    const VkMemoryPropertyFlags plain =
        VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
        VK_MEMORY_PROPERTY_HOST_COHERENT_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
    for (int is_fallback = 0; is_fallback < 2; is_fallback++) {
        for (uint32_t type = 0; type < vk->memory.memoryTypeCount; type++) {
            VkMemoryPropertyFlags flags = vk->memory.memoryTypes[type].propertyFlags;
            bool suits = (needs.memoryTypeBits >> type & 1) && (flags & required) == required &&
                         !(flags & ~plain) && ((flags & preferred) == 0) == is_fallback;
            if (suits && !vk->gpu.has_lost_device &&
                place_in_type(vk, resource, needs, type, is_mapped))
                return true;
        }
    }
    return false;
}

bool hiz_vk_allocate(hiz_vk *vk, hiz_vk_resource *resource, hiz_vk_placement placement)
{
    VkMemoryRequirements needs;
    if (resource->image)
        vk->fn.GetImageMemoryRequirements(vk->device, resource->image, &needs);
    else
        vk->fn.GetBufferMemoryRequirements(vk->device, resource->buffer, &needs);
    if (!place(vk, resource, needs, placement))
        return false;
    VkDeviceMemory memory = resource->block->memory;
    return hiz_vk_succeeded(
        vk, resource->image
                ? vk->fn.BindImageMemory(vk->device, resource->image, memory, resource->offset)
                : vk->fn.BindBufferMemory(vk->device, resource->buffer, memory, resource->offset));
}

void hiz_vk_free(hiz_vk *vk, hiz_vk_resource *resource)
{
    hiz_vk_block *block = resource->block;
    if (!block)
        return;
    hiz_vk_resource **link = &block->first;
    while (*link != resource)
        link = &(*link)->next_in_block;
    *link = resource->next_in_block;
    if (block->first)
        return;
    hiz_vk_block **block_link = &vk->blocks;
    while (*block_link != block)
        block_link = &(*block_link)->next;
    *block_link = block->next;
    if (!vk->gpu.is_lost)
        vk->fn.FreeMemory(vk->device, block->memory, vk->allocator);
    free(block);
}
