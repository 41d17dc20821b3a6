/* The library's images rest in one layout, so global memory barriers order nearly all its work. */
#include "lib/gpu/vulkan/vk.h"

#define OWN_STAGES (VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT)
#define OWN_WRITES (VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT)
#define OWN_ACCESSES                                                                               \
    (OWN_WRITES | VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_UNIFORM_READ_BIT |                         \
     VK_ACCESS_TRANSFER_READ_BIT)

typedef struct {
    VkPipelineStageFlags stages;
    VkAccessFlags accesses;
} scope;

/* Writes must also wait for the reading of an indirect dispatch's size. */
static const scope own_work = {OWN_STAGES | VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT, OWN_WRITES};

static void record_barrier(hiz_vk *vk, scope before, scope after)
{
    const VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                     .srcAccessMask = before.accesses,
                                     .dstAccessMask = after.accesses};
    vk->fn.CmdPipelineBarrier(vk->command_buffer, before.stages, after.stages, 0, 1, &barrier, 0,
                              NULL, 0, NULL);
}

void hiz_vk_record_entry_barrier(hiz_vk *vk)
{
    record_barrier(vk, (scope){VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_ACCESS_MEMORY_WRITE_BIT},
                   (scope){OWN_STAGES, OWN_ACCESSES});
}

void hiz_vk_record_barrier(hiz_vk *vk, uint32_t uses)
{
    scope after = {OWN_STAGES, OWN_ACCESSES};
    if (uses & HIZ_USE_INDIRECT) {
        after.stages |= VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT;
        after.accesses |= VK_ACCESS_INDIRECT_COMMAND_READ_BIT;
    }
    if (uses)
        record_barrier(vk, own_work, after);
}

/* This names each access, since NVIDIA's barrier takes longer for VK_ACCESS_MEMORY_READ_BIT. */
void hiz_vk_record_exit_barrier(hiz_vk *vk, uint32_t uses, bool is_read_by_cpu)
{
    scope after = {VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                   OWN_ACCESSES | (uses & HIZ_USE_HOST_BUFFER ? vk->draw_accesses : 0)};
    if (is_read_by_cpu) {
        after.stages |= VK_PIPELINE_STAGE_HOST_BIT;
        after.accesses |= VK_ACCESS_HOST_READ_BIT;
    }
    record_barrier(vk, own_work, after);
}

void hiz_vk_record_layout(hiz_vk *vk, const hiz_vk_resource *image, VkImageLayout from,
                          VkImageLayout to)
{
    const VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                          .srcAccessMask = OWN_WRITES,
                                          .dstAccessMask = OWN_ACCESSES,
                                          .oldLayout = from,
                                          .newLayout = to,
                                          .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                          .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                          .image = image->image,
                                          .subresourceRange = image->whole};
    vk->fn.CmdPipelineBarrier(vk->command_buffer, OWN_STAGES, OWN_STAGES, 0, 0, NULL, 0, NULL, 1,
                              &barrier);
}
