/* Follows the host's command buffers by their serials. A fence is such a serial. */
#include "lib/gpu/vulkan/vk.h"

#include <inttypes.h>

hiz_status hiz_vk_begin(hiz_gpu *gpu, VkCommandBuffer command_buffer, uint64_t serial)
{
    hiz_vk *vk = hiz_vk_of(gpu);
    HIZ_REQUIRE(gpu, command_buffer, "command_buffer is NULL; pass one in the recording state");
    HIZ_REQUIRE(gpu, serial >= vk->serial && serial > vk->finished_serial,
                "serial is %" PRIu64 "; it must be at least the last one, %" PRIu64
                ", and greater than the last that finished, %" PRIu64,
                serial, vk->serial, vk->finished_serial);
    hiz_vk_confirm_steps(vk);
    if (serial > vk->serial)
        vk->recorded_steps = 0;
    vk->command_buffer = command_buffer;
    vk->serial = serial;
    return HIZ_OK;
}

hiz_status hiz_vk_end(hiz_gpu *gpu)
{
    hiz_vk *vk = hiz_vk_of(gpu);
    hiz_vk_record_steps(vk);
    vk->command_buffer = NULL;
    return HIZ_OK;
}

/* A host may say that all is finished with a serial past any that it has used. */
hiz_status hiz_vk_finished(hiz_gpu *gpu, uint64_t serial)
{
    hiz_vk *vk = hiz_vk_of(gpu);
    if (serial >= vk->serial) {
        serial = vk->serial;
        vk->command_buffer = NULL;
    }
    if (serial > vk->finished_serial)
        vk->finished_serial = serial;
    hiz_vk_confirm_steps(vk);
    return HIZ_OK;
}

hiz_status hiz_vk_wait_for_serial(hiz_vk *vk, uint64_t serial)
{
    hiz_gpu *gpu = &vk->gpu;
    if (serial <= vk->finished_serial)
        return HIZ_OK;
    HIZ_TRY(hiz_gpu_require_waiting(gpu, "collect the ticket after hiz_vulkan_finished"));
    HIZ_REQUIRE(gpu, vk->command_buffer,
                "the recording has not finished, and there is no command buffer to flush; call "
                "hiz_vulkan_finished or hiz_vulkan_begin first");
    uint64_t flushed = vk->serial;
    VkResult result = vk->flush(vk->flush_user);
    if (!hiz_vk_succeeded(vk, result))
        return HIZ_FAIL(gpu, HIZ_ERROR_DRIVER, "hiz_vulkan_desc.flush returned %d", result);
    HIZ_REQUIRE(gpu, vk->serial > flushed,
                "hiz_vulkan_desc.flush must call hiz_vulkan_begin with a greater serial");
    return hiz_vk_finished(gpu, flushed);
}

hiz_fence hiz_vk_create_fence(hiz_gpu *gpu)
{
    return hiz_vk_of(gpu)->serial;
}

/* A flush could take longer than any timeout, so only a wait without one asks for it. */
hiz_status hiz_vk_wait(hiz_gpu *gpu, hiz_fence fence, uint64_t timeout_ns)
{
    hiz_vk *vk = hiz_vk_of(gpu);
    if (timeout_ns == UINT64_MAX)
        return hiz_vk_wait_for_serial(vk, fence);
    return fence <= vk->finished_serial ? HIZ_OK : HIZ_PENDING;
}

void hiz_vk_release_fence(hiz_gpu *gpu, hiz_fence fence)
{
    (void)gpu;
    (void)fence;
}
