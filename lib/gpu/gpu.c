/* A GPU's life, and what all back ends do alike for resources and fences. */
#include "lib/base/numbers.h"
#include "lib/gpu/backend.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Enough for most calls. */
enum { FIRST_COMMAND_CAPACITY = 16 };

hiz_gpu *hiz_gpu_allocate(size_t size, const hiz_backend *backend, hiz_logger *logger)
{
    hiz_gpu *gpu = calloc(1, size);
    hiz_command *commands = gpu ? malloc(FIRST_COMMAND_CAPACITY * sizeof *commands) : NULL;
    if (!commands) {
        free(gpu);
        return NULL;
    }
    *gpu = (hiz_gpu){.backend = backend,
                     .logger = logger,
                     .commands = commands,
                     .command_capacity = FIRST_COMMAND_CAPACITY};
    return gpu;
}

void hiz_gpu_close(hiz_gpu *gpu)
{
    hiz_pipelines_release(gpu);
    if (!gpu->is_lost)
        gpu->backend->close(gpu);
    else if (gpu->backend->free_lost)
        gpu->backend->free_lost(gpu);
    free(gpu->commands);
    free(gpu);
}

hiz_status hiz_gpu_end_call(hiz_gpu *gpu, bool has_succeeded)
{
    hiz_gpu_discard(gpu);
    hiz_status status = hiz_pipelines_await(gpu);
    gpu->backend->end_call(gpu, has_succeeded && status == HIZ_OK);
    return status;
}

hiz_status hiz_gpu_require_waiting(hiz_gpu *gpu, const char *alternative)
{
    if (gpu->limits.can_wait)
        return HIZ_OK;
    return HIZ_FAIL(
        gpu, HIZ_ERROR_UNSUPPORTED,
        "this call waits for the GPU, which needs hiz_vulkan_desc.flush; set that, or %s",
        alternative);
}

hiz_status hiz_gpu_import_buffer(hiz_gpu *gpu, const char *name, const hiz_array *array,
                                 hiz_buffer *buffer)
{
    return gpu->backend->import_buffer(gpu, name, array, buffer);
}

/* Buffers grow by about half, so that a count that creeps up does not allocate in each frame. They
 * grow by whole words, since Vulkan fills nothing else. */
static hiz_status create_buffer(hiz_gpu *gpu, uint64_t old_size, hiz_buffer wanted,
                                const char *label, hiz_buffer *buffer)
{
    hiz_buffer created = {.size = hiz_max(wanted.size, old_size + old_size / 8 * 4),
                          .usage = wanted.usage};
    if (!gpu->backend->create_buffer(gpu, &created, label))
        return HIZ_FAIL(gpu, HIZ_ERROR_MEMORY, "out of GPU memory for %" PRIu64 " bytes (%s)",
                        wanted.size, label);
    *buffer = created;
    return HIZ_OK;
}

hiz_status hiz_gpu_reserve(hiz_gpu *gpu, hiz_buffer *buffer, uint64_t size, hiz_buffer_usage usage,
                           const char *label)
{
    uint64_t old_size = buffer->size;
    if (size <= old_size)
        return HIZ_OK;
    hiz_gpu_release_buffer(gpu, buffer);
    return create_buffer(gpu, old_size, (hiz_buffer){.size = size, .usage = usage}, label, buffer);
}

/* These commands run at once, since the rest of the list may never be submitted. */
static hiz_status move_contents(hiz_gpu *gpu, const hiz_buffer *from, const hiz_buffer *to)
{
    uint32_t first = gpu->command_count;
    if (from->size > 0)
        HIZ_TRY(hiz_gpu_copy(gpu, from, 0, from->size, to));
    HIZ_TRY(hiz_gpu_fill(gpu, to, from->size, to->size - from->size));
    return hiz_gpu_submit_from(gpu, first);
}

hiz_status hiz_gpu_grow(hiz_gpu *gpu, hiz_buffer *buffer, uint64_t size, const char *label)
{
    if (size <= buffer->size)
        return HIZ_OK;
    hiz_buffer old = *buffer, grown = {.size = size, .usage = HIZ_BUFFER_PRIVATE};
    HIZ_TRY(create_buffer(gpu, old.size, grown, label, &grown));
    hiz_status status = move_contents(gpu, &old, &grown);
    *buffer = status == HIZ_OK ? grown : old;
    hiz_gpu_release_buffer(gpu, status == HIZ_OK ? &old : &grown);
    return status;
}

void hiz_gpu_release_buffer(hiz_gpu *gpu, hiz_buffer *buffer)
{
    if (buffer->handle && !gpu->is_lost)
        gpu->backend->release_buffer(gpu, buffer);
    *buffer = (hiz_buffer){0};
}

hiz_status hiz_gpu_write_buffer(hiz_gpu *gpu, const hiz_buffer *buffer, uint64_t offset,
                                uint64_t size, const void *data)
{
    if (buffer->mapping)
        memcpy((char *)buffer->mapping + offset, data, size);
    else if (!gpu->backend->write_buffer(gpu, buffer, offset, size, data))
        return HIZ_FAIL(gpu, HIZ_ERROR_MEMORY, "out of memory to write %" PRIu64 " bytes", size);
    return HIZ_OK;
}

hiz_status hiz_gpu_upload(hiz_gpu *gpu, hiz_buffer *buffer, uint64_t size, const void *data)
{
    HIZ_TRY(hiz_gpu_reserve(gpu, buffer, (size + 15) / 16 * 16, HIZ_BUFFER_UPLOAD, "hiz upload"));
    if (gpu->backend->upload(gpu, buffer, size, data))
        return HIZ_OK;
    return HIZ_FAIL(gpu, HIZ_ERROR_MEMORY, "out of memory to upload %" PRIu64 " bytes", size);
}

hiz_status hiz_gpu_read_buffer(hiz_gpu *gpu, const hiz_buffer *buffer, uint64_t offset,
                               uint64_t size, void *data)
{
    if (!buffer->mapping)
        return gpu->backend->read_buffer(gpu, buffer, offset, size, data);
    memcpy(data, (const char *)buffer->mapping + offset, size);
    return HIZ_OK;
}

hiz_status hiz_gpu_import_depth(hiz_gpu *gpu, const hiz_depth_source *source, hiz_host_depth *depth)
{
    return gpu->backend->import_depth(gpu, source, depth);
}

hiz_status hiz_gpu_create_texture(hiz_gpu *gpu, hiz_texture_desc desc, const char *label,
                                  hiz_texture *texture)
{
    *texture = (hiz_texture){.desc = desc};
    if (gpu->backend->create_texture(gpu, texture, label))
        return HIZ_OK;
    *texture = (hiz_texture){0};
    return HIZ_FAIL(gpu, HIZ_ERROR_MEMORY, "out of GPU memory for %ux%ux%u texels (%s)", desc.width,
                    desc.height, desc.layers, label);
}

void hiz_gpu_release_texture(hiz_gpu *gpu, hiz_texture *texture)
{
    if (texture->handle && !gpu->is_lost)
        gpu->backend->release_texture(gpu, texture);
    *texture = (hiz_texture){0};
}

hiz_depth_source hiz_gpu_describe_source(hiz_gpu *gpu, const hiz_texture *texture)
{
    return gpu->backend->describe_source(texture);
}

uint64_t hiz_texture_bytes(const hiz_texture *texture)
{
    const hiz_texture_desc *desc = &texture->desc;
    uint64_t texels = 0;
    for (uint32_t level = 0; level < desc->levels; level++)
        texels += hiz_max(desc->width >> level, 1) * hiz_max(desc->height >> level, 1);
    uint64_t texel_bytes = desc->format == HIZ_FORMAT_D16        ? 2
                           : desc->format == HIZ_FORMAT_D32FS8   ? 8
                           : desc->format == HIZ_FORMAT_RGBA32UI ? 16
                                                                 : 4;
    return texels * texel_bytes * desc->layers * hiz_max(desc->samples, 1);
}

hiz_status hiz_gpu_bind_for_host(hiz_gpu *gpu, const hiz_texture *texture, uint32_t texture_unit,
                                 const hiz_buffer *uniforms, uint32_t uniform_binding)
{
    return gpu->backend->bind_for_host(gpu, texture, texture_unit, uniforms, uniform_binding);
}

hiz_fence hiz_gpu_create_fence(hiz_gpu *gpu)
{
    return gpu->backend->create_fence(gpu);
}

hiz_status hiz_gpu_wait(hiz_gpu *gpu, hiz_fence fence, uint64_t timeout_ns)
{
    return gpu->backend->wait(gpu, fence, timeout_ns);
}

void hiz_gpu_release_fence(hiz_gpu *gpu, hiz_fence *fence)
{
    if (*fence && !gpu->is_lost)
        gpu->backend->release_fence(gpu, *fence);
    *fence = 0;
}
