#include "tests/support/vulkan/recording.h"

recording start_recording(const vulkan_queue *queue)
{
    recording r = {.queue = queue};
    const VkCommandBufferAllocateInfo one = {.sType =
                                                 VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                             .commandPool = queue->pool,
                                             .commandBufferCount = 1};
    const VkCommandBufferBeginInfo once = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                           .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    assert_vk(vk.AllocateCommandBuffers(vulkan.device, &one, &r.commands));
    assert_vk(vk.BeginCommandBuffer(r.commands, &once));
    return r;
}

void submit_recording(recording *r)
{
    const VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    const VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                               .commandBufferCount = 1,
                               .pCommandBuffers = &r->commands};
    assert_vk(vk.EndCommandBuffer(r->commands));
    assert_vk(vk.CreateFence(vulkan.device, &fence, NULL, &r->fence));
    assert_vk(vk.QueueSubmit(r->queue->handle, 1, &info, r->fence));
}

void free_recording(recording *r)
{
    if (r->fence) {
        assert_vk(vk.WaitForFences(vulkan.device, 1, &r->fence, VK_TRUE, UINT64_MAX));
        vk.DestroyFence(vulkan.device, r->fence, NULL);
    }
    if (r->commands)
        vk.FreeCommandBuffers(vulkan.device, r->queue->pool, 1, &r->commands);
    *r = (recording){0};
}

void run_recording(recording *r)
{
    if (!r->fence)
        submit_recording(r);
    free_recording(r);
}

void record_full_barrier(VkCommandBuffer commands)
{
    const VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                     .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                     .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT |
                                                      VK_ACCESS_MEMORY_WRITE_BIT |
                                                      VK_ACCESS_HOST_READ_BIT};
    vk.CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                          VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                          &barrier, 0, NULL, 0, NULL);
}
