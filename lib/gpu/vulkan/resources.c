/* The lives of the library's own buffers and images. */
#include "lib/gpu/vulkan/vk.h"

#include <stdlib.h>

hiz_vk_resource *hiz_vk_new_resource(hiz_vk *vk, uint32_t view_count)
{
    hiz_vk_resource *resource = calloc(1, sizeof *resource + view_count * sizeof(VkImageView));
    if (!resource)
        return NULL;
    resource->next = vk->resources;
    resource->references = 1;
    resource->view_count = view_count;
    vk->resources = resource;
    vk->resource_count++;
    return resource;
}

hiz_vk_resource *hiz_vk_new_buffer(hiz_vk *vk, VkDeviceSize size, hiz_vk_placement placement)
{
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = size,
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                 VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                 VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    hiz_vk_resource *resource = hiz_vk_new_resource(vk, 0);
    VkBuffer buffer = VK_NULL_HANDLE;
    if (resource &&
        hiz_vk_succeeded(vk, vk->fn.CreateBuffer(vk->device, &info, vk->allocator, &buffer))) {
        resource->buffer = buffer;
        if (hiz_vk_allocate(vk, resource, placement))
            return resource;
    }
    hiz_vk_destroy_unused(vk, resource);
    return NULL;
}

static void unlink_and_destroy(hiz_vk *vk, hiz_vk_resource **link)
{
    hiz_vk_resource *resource = *link;
    *link = resource->next;
    vk->resource_count--;
    if (!vk->gpu.is_lost) {
        for (uint32_t i = 0; i < resource->view_count; i++)
            vk->fn.DestroyImageView(vk->device, resource->views[i], vk->allocator);
        vk->fn.DestroyImage(vk->device, resource->image, vk->allocator);
        vk->fn.DestroyBuffer(vk->device, resource->buffer, vk->allocator);
    }
    hiz_vk_free(vk, resource);
    free(resource);
}

void hiz_vk_destroy_unused(hiz_vk *vk, hiz_vk_resource *resource)
{
    hiz_vk_resource **link = &vk->resources;
    while (*link && *link != resource)
        link = &(*link)->next;
    if (*link)
        unlink_and_destroy(vk, link);
}

void hiz_vk_collect_garbage(hiz_vk *vk)
{
    bool has_garbage = false;
    for (hiz_vk_resource **link = &vk->resources; vk->has_garbage && *link;) {
        bool is_garbage = (*link)->references == 0;
        if (is_garbage && (*link)->last_serial <= vk->finished_serial) {
            unlink_and_destroy(vk, link);
        } else {
            has_garbage |= is_garbage;
            link = &(*link)->next;
        }
    }
    vk->has_garbage = has_garbage;
}

void hiz_vk_destroy_resources(hiz_vk *vk)
{
    while (vk->resources)
        unlink_and_destroy(vk, &vk->resources);
}
