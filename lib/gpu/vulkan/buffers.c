/* The library's own buffers, and the host's. */
#include "lib/gpu/vulkan/vk.h"

#include <string.h>

hiz_status hiz_vk_import_buffer(hiz_gpu *gpu, const char *name, const hiz_array *array,
                                hiz_buffer *buffer)
{
    HIZ_REQUIRE(gpu, !array->buffer,
                "%s.buffer is a GL name, but this is a Vulkan context; give a vulkan_buffer", name);
    HIZ_REQUIRE(gpu, array->vulkan_size && array->vulkan_size != VK_WHOLE_SIZE,
                "%s.vulkan_size is required; give the buffer's size in bytes", name);
    *buffer = (hiz_buffer){array->vulkan_buffer, array->vulkan_size, .usage = HIZ_BUFFER_IMPORTED};
    return HIZ_OK;
}

bool hiz_vk_create_buffer(hiz_gpu *gpu, hiz_buffer *buffer, const char *label)
{
    (void)label;
    hiz_vk *vk = hiz_vk_of(gpu);
    if (!hiz_vk_reserve_steps(vk, 0))
        return false;
    bool goes_to_cpu = buffer->usage == HIZ_BUFFER_READBACK || buffer->usage == HIZ_BUFFER_MAPPED;
    hiz_vk_resource *resource =
        buffer->usage == HIZ_BUFFER_UPLOAD
            ? hiz_vk_new_resource(vk, 0)
            : hiz_vk_new_buffer(vk, buffer->size, goes_to_cpu ? HIZ_VK_TO_HOST : HIZ_VK_DEVICE);
    buffer->handle = (uintptr_t)resource;
    buffer->mapping = resource && buffer->usage == HIZ_BUFFER_MAPPED ? resource->mapping : NULL;
    return resource != NULL;
}

void hiz_vk_release_buffer(hiz_gpu *gpu, const hiz_buffer *buffer)
{
    hiz_vk_release(hiz_vk_of(gpu), hiz_vk_resource_of(buffer->handle));
    hiz_vk_collect_garbage(hiz_vk_of(gpu));
}

bool hiz_vk_write_buffer(hiz_gpu *gpu, const hiz_buffer *buffer, uint64_t offset, uint64_t size,
                         const void *data)
{
    hiz_vk *vk = hiz_vk_of(gpu);
    hiz_vk_resource *to = hiz_vk_resource_of(buffer->handle);
    if (to->mapping) {
        memcpy(to->mapping + offset, data, size);
        return true;
    }
    hiz_vk_resource *staging =
        hiz_vk_reserve_steps(vk, 1) ? hiz_vk_new_buffer(vk, size, HIZ_VK_TO_HOST) : NULL;
    if (!staging)
        return false;
    memcpy(staging->mapping, data, size);
    hiz_vk_add_step(vk,
                    (hiz_vk_step){.to = to, .from = staging, .to_offset = offset, .size = size});
    hiz_vk_release(vk, staging);
    return true;
}

/* A warm-up takes its range too, so that a pool is large enough for the frame. */
bool hiz_vk_upload(hiz_gpu *gpu, const hiz_buffer *buffer, uint64_t size, const void *data)
{
    hiz_vk *vk = hiz_vk_of(gpu);
    hiz_vk_range range;
    if (!hiz_vk_take_range(vk, size, &range))
        return false;
    memcpy(range.mapping, data, size);
    hiz_vk_resource *resource = hiz_vk_resource_of(buffer->handle);
    resource->upload_buffer = range.buffer;
    resource->upload_offset = range.offset;
    return true;
}

hiz_status hiz_vk_read_buffer(hiz_gpu *gpu, const hiz_buffer *buffer, uint64_t offset,
                              uint64_t size, void *data)
{
    const hiz_vk_resource *resource = hiz_vk_resource_of(buffer->handle);
    HIZ_TRY(hiz_vk_wait_for_serial(hiz_vk_of(gpu), resource->last_serial));
    memcpy(data, resource->mapping + offset, size);
    return HIZ_OK;
}

VkDescriptorBufferInfo hiz_vk_buffer_info(const hiz_binding *binding)
{
    VkDescriptorBufferInfo info = {.offset = binding->offset,
                                   .range = binding->size ? binding->size : binding->buffer.size};
    if (binding->buffer.usage == HIZ_BUFFER_IMPORTED) {
        memcpy(&info.buffer, &binding->buffer.handle, sizeof binding->buffer.handle);
        return info;
    }
    const hiz_vk_resource *resource = hiz_vk_resource_of(binding->buffer.handle);
    info.buffer = resource->buffer ? resource->buffer : resource->upload_buffer;
    info.offset += resource->upload_offset;
    return info;
}
