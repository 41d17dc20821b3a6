#include "tools/vulkan/submission.h"

submission submission_create(const vulkan_device *vk)
{
    submission work = {.vk = vk};
    const VkCommandBufferAllocateInfo commands = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = vk->pool,
        .commandBufferCount = 1};
    const VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    const VkQueryPoolCreateInfo timestamps = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                              .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                              .queryCount = 2 * SUBMISSION_TIMERS};
    REQUIRE_VULKAN(vkAllocateCommandBuffers(vk->device, &commands, &work.commands));
    REQUIRE_VULKAN(vkCreateFence(vk->device, &fence, NULL, &work.finished));
    REQUIRE_VULKAN(vkCreateQueryPool(vk->device, &timestamps, NULL, &work.timestamps));
    return work;
}

void submission_destroy(const submission *work)
{
    vkDestroyQueryPool(work->vk->device, work->timestamps, NULL);
    vkDestroyFence(work->vk->device, work->finished, NULL);
    vkFreeCommandBuffers(work->vk->device, work->vk->pool, 1, &work->commands);
}

void submission_begin(const submission *work)
{
    const VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                           .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    REQUIRE_VULKAN(vkBeginCommandBuffer(work->commands, &info));
}

void submission_submit(const submission *work)
{
    const VkMemoryBarrier for_cpu = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                     .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                     .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(work->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &for_cpu, 0, NULL, 0, NULL);
    REQUIRE_VULKAN(vkEndCommandBuffer(work->commands));
    const VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                               .commandBufferCount = 1,
                               .pCommandBuffers = &work->commands};
    REQUIRE_VULKAN(vkResetFences(work->vk->device, 1, &work->finished));
    REQUIRE_VULKAN(vkQueueSubmit(work->vk->queue, 1, &info, work->finished));
}

void submission_wait(const submission *work)
{
    REQUIRE_VULKAN(vkWaitForFences(work->vk->device, 1, &work->finished, VK_TRUE, UINT64_MAX));
}

void submission_start_timer(const submission *work, uint32_t timer)
{
    vkCmdResetQueryPool(work->commands, work->timestamps, 2 * timer, 2);
    vkCmdWriteTimestamp(work->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, work->timestamps,
                        2 * timer);
}

void submission_stop_timer(const submission *work, uint32_t timer)
{
    vkCmdWriteTimestamp(work->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, work->timestamps,
                        2 * timer + 1);
}

double submission_milliseconds(const submission *work, uint32_t timer)
{
    uint64_t ticks[2];
    REQUIRE_VULKAN(vkGetQueryPoolResults(work->vk->device, work->timestamps, 2 * timer, 2,
                                         sizeof ticks, ticks, sizeof *ticks,
                                         VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT));
    return 1e-6 * work->vk->properties.limits.timestampPeriod * (double)(ticks[1] - ticks[0]);
}
