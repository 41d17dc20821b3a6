#include "lib/gpu/vulkan/open.h"

#include "lib/gpu/vulkan/spirv.h"
#include "lib/gpu/vulkan/vk.h"

#include <stdlib.h>
#include <string.h>

/* More than any uniform block that a kernel may declare and not read. */
enum { ZERO_BYTES = 4096 };

static void free_own(hiz_gpu *gpu)
{
    hiz_vk *vk = hiz_vk_of(gpu);
    hiz_vk_destroy_pools(vk);
    hiz_vk_destroy_resources(vk);
    free(vk->steps);
    free(vk->prepared);
}

static void close_vulkan(hiz_gpu *gpu)
{
    hiz_vk *vk = hiz_vk_of(gpu);
    vk->fn.DestroySampler(vk->device, vk->sampler, vk->allocator);
    free_own(gpu);
}

/* The host's own shaders may come next, and rely on what this call has set up. */
static void end_vulkan_call(hiz_gpu *gpu, bool has_succeeded)
{
    hiz_vk *vk = hiz_vk_of(gpu);
    if (has_succeeded)
        hiz_vk_record_steps(vk);
    hiz_vk_collect_garbage(vk);
}

static hiz_status refuse_to_bind(hiz_gpu *gpu, const hiz_texture *texture, uint32_t texture_unit,
                                 const hiz_buffer *uniforms, uint32_t uniform_binding)
{
    (void)texture, (void)texture_unit, (void)uniforms, (void)uniform_binding;
    return HIZ_FAIL(gpu, HIZ_ERROR_INVALID,
                    "this is a Vulkan context, which has no units to bind to; call "
                    "hiz_vulkan_pyramid_bindings or hiz_vulkan_litmap_bindings");
}

hiz_vulkan_bindings hiz_vk_bindings(hiz_gpu *gpu, const hiz_texture *keys,
                                    const hiz_buffer *uniforms, const hiz_texture *mipmap)
{
    hiz_vulkan_bindings bindings = {.layout = VK_IMAGE_LAYOUT_GENERAL};
    if (keys) {
        bindings.sampler = hiz_vk_of(gpu)->sampler;
        bindings.storage = hiz_vk_resource_of(keys->handle)->views[0];
        bindings.uniforms = hiz_vk_resource_of(uniforms->handle)->buffer;
    }
    if (mipmap->handle) {
        bindings.mipmap = hiz_vk_resource_of(mipmap->handle)->image;
        bindings.mipmap_view = hiz_vk_resource_of(mipmap->handle)->views[0];
    }
    return bindings;
}

static const hiz_backend vk_backend = {.close = close_vulkan,
                                       .free_lost = free_own,
                                       .end_call = end_vulkan_call,
                                       .import_buffer = hiz_vk_import_buffer,
                                       .create_buffer = hiz_vk_create_buffer,
                                       .release_buffer = hiz_vk_release_buffer,
                                       .write_buffer = hiz_vk_write_buffer,
                                       .upload = hiz_vk_upload,
                                       .read_buffer = hiz_vk_read_buffer,
                                       .import_depth = hiz_vk_import_depth,
                                       .create_texture = hiz_vk_create_texture,
                                       .release_texture = hiz_vk_release_texture,
                                       .describe_source = hiz_vk_describe_source,
                                       .bind_for_host = refuse_to_bind,
                                       .pipeline_size = sizeof(hiz_vk_pipeline),
                                       .start_pipeline = hiz_vk_start_pipeline,
                                       .await_pipeline = hiz_vk_await_pipeline,
                                       .release_pipeline = hiz_vk_release_pipeline,
                                       .submit = hiz_vk_submit,
                                       .create_fence = hiz_vk_create_fence,
                                       .wait = hiz_vk_wait,
                                       .release_fence = hiz_vk_release_fence};

static hiz_status create_vulkan_sampler(hiz_vk *vk)
{
    const VkSamplerCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                      .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                      .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                      .addressModeW = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE};
    VkSampler sampler = VK_NULL_HANDLE;
    if (!hiz_vk_succeeded(vk, vk->fn.CreateSampler(vk->device, &info, vk->allocator, &sampler)))
        return HIZ_FAIL(&vk->gpu, HIZ_ERROR_MEMORY, "out of memory for a sampler");
    vk->sampler = sampler;
    return HIZ_OK;
}

static hiz_status create_objects(hiz_vk *vk)
{
    hiz_gpu *gpu = &vk->gpu;
    HIZ_TRY(create_vulkan_sampler(vk));
    HIZ_TRY(
        hiz_gpu_reserve(gpu, &vk->progress, sizeof(uint32_t), HIZ_BUFFER_MAPPED, "hiz progress"));
    memset(vk->progress.mapping, 0, sizeof(uint32_t));
    if (!hiz_vk_create_pools(vk) || !hiz_vk_reserve_prepared(vk, gpu->command_capacity))
        return HIZ_FAIL(gpu, HIZ_ERROR_MEMORY, "out of memory for the first recording");
    return hiz_gpu_grow(gpu, &vk->zeros, ZERO_BYTES, "hiz zeros");
}

static hiz_status set_up_vulkan(hiz_vk *vk, const hiz_vulkan_desc *desc)
{
    vk->device = desc->device;
    vk->pipeline_cache = desc->pipeline_cache;
    vk->flush = desc->flush;
    vk->flush_user = desc->flush_user;
    if (desc->allocator) {
        vk->callbacks = *desc->allocator;
        vk->allocator = &vk->callbacks;
    }
    hiz_status status = hiz_vk_load(vk, desc);
    /* Without its functions, nothing can be destroyed, and nothing has been made. */
    vk->gpu.is_lost = status != HIZ_OK;
    HIZ_TRY(status);
    status = create_objects(vk);
    return vk->gpu.has_lost_device ? HIZ_FAIL(&vk->gpu, HIZ_ERROR_LOST, "the device is lost")
                                   : status;
}

hiz_status hiz_open_vulkan(const hiz_vulkan_desc *desc, hiz_logger *logger, hiz_gpu **gpu)
{
    if (!hiz_has_spirv()) {
        hiz_report(logger, HIZ_LOG_ERROR,
                   "this libhiz was built without glslang, and so for OpenGL alone");
        return HIZ_ERROR_UNSUPPORTED;
    }
    *gpu = hiz_gpu_allocate(sizeof(hiz_vk), &vk_backend, logger);
    if (!*gpu) {
        hiz_report(logger, HIZ_LOG_ERROR, "out of memory");
        return HIZ_ERROR_MEMORY;
    }
    hiz_status status = set_up_vulkan(hiz_vk_of(*gpu), desc);
    if (status != HIZ_OK)
        hiz_gpu_close(*gpu);
    return status;
}
