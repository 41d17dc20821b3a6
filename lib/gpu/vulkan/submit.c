/* Records a command list. All that can fail comes first, so that a failure records nothing. */
#include "lib/gpu/vulkan/vk.h"

#include <stdlib.h>
#include <string.h>

/* Whether the command sets up the library's own buffers, and so must outlast its recording. */
static bool is_step(const hiz_command *command)
{
    return command->kind == HIZ_COMMAND_FILL ||
           (command->kind == HIZ_COMMAND_COPY &&
            command->bindings[0].buffer.usage == HIZ_BUFFER_PRIVATE);
}

static void add_step(hiz_vk *vk, const hiz_command *command)
{
    const hiz_binding *to = &command->bindings[0], *from = &command->bindings[1];
    hiz_vk_step step = {
        .to = hiz_vk_resource_of(to->buffer.handle), .to_offset = to->offset, .size = to->size};
    if (command->kind == HIZ_COMMAND_COPY) {
        step.from = hiz_vk_resource_of(from->buffer.handle);
        step.from_offset = from->offset;
    }
    hiz_vk_add_step(vk, step);
}

static bool stage_texels(hiz_vk *vk, const hiz_command *command, hiz_vk_range *range)
{
    const uint32_t *rectangle = command->write.rectangle;
    size_t row_bytes = rectangle[2] * sizeof(uint32_t);
    size_t rows = (size_t)rectangle[3] * command->bindings[0].texture.desc.layers;
    if (!hiz_vk_take_range(vk, rows * row_bytes, range))
        return false;
    for (size_t row = 0; row < rows; row++)
        memcpy(range->mapping + row * row_bytes,
               (const uint32_t *)command->write.texels + row * command->write.row_texels,
               row_bytes);
    return true;
}

bool hiz_vk_reserve_prepared(hiz_vk *vk, uint32_t count)
{
    if (count <= vk->prepared_capacity)
        return true;
    hiz_vk_prepared *prepared = realloc(vk->prepared, 2 * sizeof *prepared * count);
    if (!prepared)
        return false;
    vk->prepared = prepared;
    vk->prepared_capacity = 2 * count;
    return true;
}

static bool prepare_commands(hiz_vk *vk, const hiz_command *commands, uint32_t count)
{
    if (!hiz_vk_reserve_prepared(vk, count))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        hiz_command_kind kind = commands[i].kind;
        if ((kind == HIZ_COMMAND_DISPATCH &&
             !hiz_vk_make_set(vk, &commands[i], &vk->prepared[i].set)) ||
            (kind == HIZ_COMMAND_WRITE_TEXTURE &&
             !stage_texels(vk, &commands[i], &vk->prepared[i].texels)))
            return false;
    }
    return true;
}

static void record_dispatch(hiz_vk *vk, const hiz_command *command, VkDescriptorSet set)
{
    const hiz_vk_pipeline *pipeline = (const hiz_vk_pipeline *)command->dispatch.pipeline;
    const uint32_t *workgroups = command->dispatch.workgroups;
    const hiz_binding *last = &command->bindings[command->binding_count - 1];
    vk->fn.CmdBindPipeline(vk->command_buffer, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline->handle);
    vk->fn.CmdBindDescriptorSets(vk->command_buffer, VK_PIPELINE_BIND_POINT_COMPUTE,
                                 pipeline->layout, 0, 1, &set, 0, NULL);
    if (last->use == HIZ_USE_INDIRECT)
        vk->fn.CmdDispatchIndirect(vk->command_buffer, hiz_vk_buffer_info(last).buffer,
                                   last->offset);
    else
        vk->fn.CmdDispatch(vk->command_buffer, workgroups[0], workgroups[1], workgroups[2]);
}

static void record_texture_write(hiz_vk *vk, const hiz_command *command, hiz_vk_range texels)
{
    const hiz_vk_resource *to = hiz_vk_resource_of(command->bindings[0].texture.handle);
    const uint32_t *rectangle = command->write.rectangle;
    const VkBufferImageCopy region = {
        .bufferOffset = texels.offset,
        .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, to->whole.layerCount},
        .imageOffset = {(int32_t)rectangle[0], (int32_t)rectangle[1], 0},
        .imageExtent = {rectangle[2], rectangle[3], 1}};
    /* The validation layers warn of a copy in any other layout. */
    const VkImageLayout layout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    hiz_vk_record_layout(vk, to, VK_IMAGE_LAYOUT_GENERAL, layout);
    vk->fn.CmdCopyBufferToImage(vk->command_buffer, texels.buffer, to->image, layout, 1, &region);
    hiz_vk_record_layout(vk, to, layout, VK_IMAGE_LAYOUT_GENERAL);
}

static void record_depth_clear(hiz_vk *vk, const hiz_command *command)
{
    const hiz_vk_resource *to = hiz_vk_resource_of(command->bindings[0].texture.handle);
    vk->fn.CmdClearDepthStencilImage(vk->command_buffer, to->image, VK_IMAGE_LAYOUT_GENERAL,
                                     &(VkClearDepthStencilValue){command->clear_depth, 0}, 1,
                                     &to->whole);
}

static void record_transfer(hiz_vk *vk, const hiz_command *command)
{
    VkDescriptorBufferInfo to = hiz_vk_buffer_info(&command->bindings[0]);
    if (command->kind == HIZ_COMMAND_FILL) {
        vk->fn.CmdFillBuffer(vk->command_buffer, to.buffer, to.offset, to.range, 0);
        return;
    }
    VkDescriptorBufferInfo from = hiz_vk_buffer_info(&command->bindings[1]);
    vk->fn.CmdCopyBuffer(vk->command_buffer, from.buffer, to.buffer, 1,
                         &(VkBufferCopy){from.offset, to.offset, to.range});
}

/* No source on Vulkan needs HIZ_COMMAND_COPY_DEPTH. */
static void record(hiz_vk *vk, const hiz_command *command, const hiz_vk_prepared *prepared)
{
    if (command->kind == HIZ_COMMAND_DISPATCH)
        record_dispatch(vk, command, prepared->set);
    else if (command->kind == HIZ_COMMAND_WRITE_TEXTURE)
        record_texture_write(vk, command, prepared->texels);
    else if (command->kind == HIZ_COMMAND_CLEAR_DEPTH)
        record_depth_clear(vk, command);
    else
        record_transfer(vk, command);
}

/* Notes the serial that the CPU must wait for, and returns whether there was any such write. */
static bool note_writes_for_cpu(hiz_vk *vk, const hiz_command *command)
{
    bool found = false;
    for (uint32_t i = 0; i < command->binding_count; i++) {
        const hiz_binding *binding = &command->bindings[i];
        if (binding->use & (HIZ_USE_STORAGE | HIZ_USE_BUFFER_TRANSFER) &&
            (binding->buffer.usage == HIZ_BUFFER_READBACK ||
             binding->buffer.usage == HIZ_BUFFER_MAPPED)) {
            hiz_vk_resource_of(binding->buffer.handle)->last_serial = vk->serial;
            found = true;
        }
    }
    return found;
}

static void record_list(hiz_vk *vk, const hiz_command *commands, uint32_t count,
                        uint32_t last_barrier)
{
    bool is_read_by_cpu = false;
    hiz_vk_record_steps(vk);
    hiz_vk_record_entry_barrier(vk);
    for (uint32_t i = 0; i < count; i++) {
        hiz_vk_record_barrier(vk, i > 0 ? commands[i].barrier : 0);
        record(vk, &commands[i], &vk->prepared[i]);
        is_read_by_cpu |= note_writes_for_cpu(vk, &commands[i]);
    }
    hiz_vk_record_exit_barrier(vk, last_barrier, is_read_by_cpu);
}

/* A list of steps alone needs no command buffer. */
hiz_status hiz_vk_submit(hiz_gpu *gpu, const hiz_command *commands, uint32_t count,
                         uint32_t last_barrier)
{
    hiz_vk *vk = hiz_vk_of(gpu);
    uint32_t steps = 0;
    for (uint32_t i = 0; i < count; i++)
        steps += is_step(&commands[i]);
    bool records = steps < count || count == 0;
    HIZ_REQUIRE(gpu, vk->command_buffer || !records,
                "there is no command buffer to record into; call hiz_vulkan_begin first");
    bool is_in_hand = count == 1 && steps == 1 && vk->step_count < vk->step_capacity;
    if (!(is_in_hand || hiz_vk_reserve_steps(vk, steps)) ||
        (records && !prepare_commands(vk, commands, count)))
        return HIZ_FAIL(gpu, HIZ_ERROR_MEMORY, "out of memory to record %u commands", count);
    if (records)
        record_list(vk, commands, count, last_barrier);
    for (uint32_t i = 0; i < count; i++)
        if (is_step(&commands[i]))
            add_step(vk, &commands[i]);
    return HIZ_OK;
}
