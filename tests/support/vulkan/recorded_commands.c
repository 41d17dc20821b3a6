/* Wraps the calls that record, to count them and to look for hazards and for what the device or the
 * queue does not allow. */
#include "tests/support/vulkan/hazards.h"
#include "tests/support/vulkan/recorder_parts.h"

enum { MAX_BINDINGS = 32, REMEMBERED_SETS = 1024 };

#define COMPUTE_QUEUE_STAGES                                                                       \
    (VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT | VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT |                     \
     VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT |                       \
     VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT | VK_PIPELINE_STAGE_HOST_BIT |                           \
     VK_PIPELINE_STAGE_ALL_COMMANDS_BIT)
#define GRAPHICS_ACCESSES (VK_ACCESS_INDEX_READ_BIT | VK_ACCESS_VERTEX_ATTRIBUTE_READ_BIT)
#define CONDITIONAL_RENDERING_READ 0x00100000 /* of an extension, so glad leaves it out */

typedef struct {
    VkDescriptorSet handle;
    resource_access bindings[MAX_BINDINGS]; /* as if each were read */
} descriptor_set;

static descriptor_set sets[REMEMBERED_SETS];
static size_t set_count;
static const descriptor_set *bound_set;
static shader_facts bound_shader;

static const access_scope transfer_read = {VK_PIPELINE_STAGE_TRANSFER_BIT,
                                           VK_ACCESS_TRANSFER_READ_BIT};
static const access_scope transfer_write = {VK_PIPELINE_STAGE_TRANSFER_BIT,
                                            VK_ACCESS_TRANSFER_WRITE_BIT};

static void count_command(void)
{
    recorder.counts.calls++;
    vulkan_recorder.commands++;
}

static void check_command(const char *name, const resource_access *accesses, size_t count)
{
    const char *hazard = note_command(accesses, count);
    count_command();
    if (hazard)
        report_fault("%s: %s without a barrier", name, hazard);
}

void check_nothing_is_unordered(void)
{
    if (end_command_stream())
        report_fault("a call did not end with a barrier before all later commands");
}

static bool has_graphics(void)
{
    return !(recorder.quirks.hidden_queue_flags & VK_QUEUE_GRAPHICS_BIT);
}

static VkAccessFlags draw_accesses(void)
{
    return VK_ACCESS_INDIRECT_COMMAND_READ_BIT | (has_graphics() ? GRAPHICS_ACCESSES : 0) |
           (recorder.quirks.has_predicates ? CONDITIONAL_RENDERING_READ : 0);
}

static resource_access in_buffer(VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size,
                                 access_scope by)
{
    return (resource_access){buffer,
                             {offset, offset + size},
                             {0, 1},
                             by,
                             find_vulkan_object(buffer) ? 0 : draw_accesses()};
}

static resource_access in_image(const void *image, access_scope by)
{
    return (resource_access){image, {0, UINT32_MAX}, {0, UINT32_MAX}, .by = by};
}

static resource_access through_view(VkImageView view, access_scope by)
{
    const vulkan_object *own = find_vulkan_object(view);
    if (!own)
        return in_image(view, by);
    const VkImageSubresourceRange *range = &own->range;
    return (resource_access){own->image,
                             {range->baseMipLevel, range->baseMipLevel + range->levelCount},
                             {range->baseArrayLayer, range->baseArrayLayer + range->layerCount},
                             .by = by};
}

static resource_access read_through(const VkWriteDescriptorSet *write)
{
    const bool is_uniform = write->descriptorType == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    const access_scope by = {VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                             is_uniform ? VK_ACCESS_UNIFORM_READ_BIT : VK_ACCESS_SHADER_READ_BIT};
    if (!is_uniform && write->descriptorType != VK_DESCRIPTOR_TYPE_STORAGE_BUFFER)
        return through_view(write->pImageInfo->imageView, by);

    const VkDescriptorBufferInfo *info = write->pBufferInfo;
    const VkPhysicalDeviceLimits limits = reported_limits();
    if (fixture.has_low_limits &&
        (info->offset % limits.minStorageBufferOffsetAlignment != 0 ||
         info->range > (is_uniform ? limits.maxUniformBufferRange : limits.maxStorageBufferRange)))
        report_fault("binding %u is out of line or too long for the device", write->dstBinding);
    const vulkan_object *own = find_vulkan_object(info->buffer);
    return in_buffer(info->buffer, info->offset, own && own->is_placeholder ? 0 : info->range, by);
}

/* libhiz writes each set in one call. */
static void recorded_UpdateDescriptorSets(VkDevice device, uint32_t count,
                                          const VkWriteDescriptorSet *writes, uint32_t copy_count,
                                          const VkCopyDescriptorSet *copies)
{
    descriptor_set *set = &sets[set_count++ % REMEMBERED_SETS];
    *set = (descriptor_set){.handle = writes->dstSet};
    for (uint32_t i = 0; i < count; i++)
        set->bindings[writes[i].dstBinding] = read_through(&writes[i]);
    vk.UpdateDescriptorSets(device, count, writes, copy_count, copies);
}

static void recorded_CmdBindDescriptorSets(VkCommandBuffer commands, VkPipelineBindPoint point,
                                           VkPipelineLayout layout, uint32_t first, uint32_t count,
                                           const VkDescriptorSet *handles, uint32_t offset_count,
                                           const uint32_t *offsets)
{
    count_command();
    if (point != VK_PIPELINE_BIND_POINT_COMPUTE || first != 0 || count != 1)
        report_fault("libhiz bound more than compute set 0");
    size_t age = 1;
    while (age < REMEMBERED_SETS && sets[(set_count - age) % REMEMBERED_SETS].handle != *handles)
        age++;
    assert_true(age < REMEMBERED_SETS);
    bound_set = &sets[(set_count - age) % REMEMBERED_SETS];
    vk.CmdBindDescriptorSets(commands, point, layout, first, count, handles, offset_count, offsets);
}

static void recorded_CmdBindPipeline(VkCommandBuffer commands, VkPipelineBindPoint point,
                                     VkPipeline pipeline)
{
    count_command();
    bound_shader = find_vulkan_object(pipeline)->shader;
    vk.CmdBindPipeline(commands, point, pipeline);
}

/* Returns whether the dispatch goes to the driver. */
static bool check_dispatch(resource_access size)
{
    resource_access accesses[MAX_BINDINGS + 1] = {size};
    size_t count = size.resource != NULL;
    for (uint32_t binding = 0; binding < MAX_BINDINGS; binding++) {
        accesses[count] = bound_set->bindings[binding];
        if (bound_shader.writes >> binding & 1)
            accesses[count].by.accesses |= VK_ACCESS_SHADER_WRITE_BIT;
        count += (bound_shader.reads | bound_shader.writes) >> binding & 1;
    }
    check_command("a dispatch", accesses, count);
    recorder.counts.dispatches++;
    return !recorder.quirks.drops_dispatches;
}

static void recorded_CmdDispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z)
{
    const VkPhysicalDeviceLimits limits = reported_limits();
    const uint32_t *most = limits.maxComputeWorkGroupCount;
    if (x > most[0] || y > most[1] || z > most[2])
        report_fault("%u x %u x %u workgroups are more than the device allows", x, y, z);
    if (check_dispatch((resource_access){0}))
        vk.CmdDispatch(commands, x, y, z);
}

static void recorded_CmdDispatchIndirect(VkCommandBuffer commands, VkBuffer buffer,
                                         VkDeviceSize offset)
{
    const access_scope by = {VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT,
                             VK_ACCESS_INDIRECT_COMMAND_READ_BIT};
    if (check_dispatch(in_buffer(buffer, offset, sizeof(VkDispatchIndirectCommand), by)))
        vk.CmdDispatchIndirect(commands, buffer, offset);
}

static void recorded_CmdCopyBuffer(VkCommandBuffer commands, VkBuffer from, VkBuffer to,
                                   uint32_t count, const VkBufferCopy *region)
{
    const resource_access accesses[] = {
        in_buffer(from, region->srcOffset, region->size, transfer_read),
        in_buffer(to, region->dstOffset, region->size, transfer_write)};
    check_command("a copy", accesses, 2);
    recorder.counts.copies++;
    vk.CmdCopyBuffer(commands, from, to, count, region);
}

static void recorded_CmdFillBuffer(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset,
                                   VkDeviceSize size, uint32_t word)
{
    const resource_access access = in_buffer(buffer, offset, size, transfer_write);
    check_command("a fill", &access, 1);
    vk.CmdFillBuffer(commands, buffer, offset, size, word);
}

static void check_image_write(VkImage image)
{
    const resource_access access = in_image(image, transfer_write);
    check_command("a transfer to an image", &access, 1);
}

static void recorded_CmdCopyBufferToImage(VkCommandBuffer commands, VkBuffer buffer, VkImage image,
                                          VkImageLayout layout, uint32_t count,
                                          const VkBufferImageCopy *regions)
{
    check_image_write(image);
    vk.CmdCopyBufferToImage(commands, buffer, image, layout, count, regions);
}

static void recorded_CmdClearColorImage(VkCommandBuffer commands, VkImage image,
                                        VkImageLayout layout, const VkClearColorValue *value,
                                        uint32_t count, const VkImageSubresourceRange *ranges)
{
    check_image_write(image);
    vk.CmdClearColorImage(commands, image, layout, value, count, ranges);
}

static void recorded_CmdClearDepthStencilImage(VkCommandBuffer commands, VkImage image,
                                               VkImageLayout layout,
                                               const VkClearDepthStencilValue *value,
                                               uint32_t count,
                                               const VkImageSubresourceRange *ranges)
{
    check_image_write(image);
    if (!has_graphics())
        report_fault("libhiz cleared depth on a queue without graphics");
    const VkClearDepthStencilValue zero = {0};
    vk.CmdClearDepthStencilImage(commands, image, layout,
                                 recorder.quirks.clears_depth_to_zero ? &zero : value, count,
                                 ranges);
}

static void recorded_CmdPipelineBarrier(VkCommandBuffer commands, VkPipelineStageFlags before,
                                        VkPipelineStageFlags after, VkDependencyFlags flags,
                                        uint32_t global_count, const VkMemoryBarrier *global,
                                        uint32_t buffer_count, const VkBufferMemoryBarrier *buffers,
                                        uint32_t image_count, const VkImageMemoryBarrier *images)
{
    count_command();
    if ((before | after) & ~COMPUTE_QUEUE_STAGES)
        report_fault("a barrier names a stage that needs a queue with graphics");
    if (global_count && global->dstAccessMask & GRAPHICS_ACCESSES && !has_graphics())
        report_fault("a barrier names an access that needs a queue with graphics");
    for (uint32_t i = 0; i < image_count; i++)
        if (!find_vulkan_object(images[i].image))
            report_fault("libhiz changed the layout of the host's image");
    const bool is_dropped = recorder.quirks.drops_barriers_between_dispatches &&
                            !((before | after) & VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
    for (uint32_t i = 0; i < global_count && !is_dropped; i++)
        note_barrier((access_scope){before, global[i].srcAccessMask},
                     (access_scope){after, global[i].dstAccessMask});
    vk.CmdPipelineBarrier(commands, before, after, flags, global_count, global, buffer_count,
                          buffers, image_count, images);
}

/* clang-format off */
const wrapper vulkan_command_wrappers[] = {
    VULKAN_WRAPPER(UpdateDescriptorSets) VULKAN_WRAPPER(CmdBindDescriptorSets)
    VULKAN_WRAPPER(CmdBindPipeline) VULKAN_WRAPPER(CmdDispatch) VULKAN_WRAPPER(CmdDispatchIndirect)
    VULKAN_WRAPPER(CmdCopyBuffer) VULKAN_WRAPPER(CmdFillBuffer) VULKAN_WRAPPER(CmdCopyBufferToImage)
    VULKAN_WRAPPER(CmdClearColorImage) VULKAN_WRAPPER(CmdClearDepthStencilImage)
    VULKAN_WRAPPER(CmdPipelineBarrier)
    {0}};
/* clang-format on */
