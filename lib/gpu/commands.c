/* The command list. */
#include "lib/gpu/backend.h"

#include <stdlib.h>
#include <string.h>

/* Only the head of the command is set, because the rest is large and mostly unused. */
static hiz_status append(hiz_gpu *gpu, hiz_command_kind kind, const hiz_binding *bindings,
                         uint32_t binding_count, hiz_command **command)
{
    if (gpu->command_count == gpu->command_capacity) {
        uint32_t capacity = 2 * gpu->command_capacity;
        hiz_command *commands = realloc(gpu->commands, capacity * sizeof *commands);
        if (!commands)
            return HIZ_FAIL(gpu, HIZ_ERROR_MEMORY, "out of memory for %u commands", capacity);
        gpu->commands = commands;
        gpu->command_capacity = capacity;
    }
    *command = &gpu->commands[gpu->command_count++];
    (*command)->kind = kind;
    (*command)->binding_count = binding_count;
    memcpy((*command)->bindings, bindings, binding_count * sizeof *bindings);
    return HIZ_OK;
}

hiz_status hiz_gpu_dispatch(hiz_gpu *gpu, const hiz_dispatch *dispatch)
{
    hiz_command *command;
    HIZ_TRY(
        append(gpu, HIZ_COMMAND_DISPATCH, dispatch->bindings, dispatch->binding_count, &command));
    command->dispatch.pipeline = dispatch->pipeline;
    command->dispatch.parameter_bytes = dispatch->parameter_bytes;
    memcpy(command->dispatch.workgroups, dispatch->workgroups, sizeof dispatch->workgroups);
    memcpy(command->dispatch.parameters, dispatch->parameters, dispatch->parameter_bytes);
    return HIZ_OK;
}

static hiz_binding buffer_transfer(hiz_access access, const hiz_buffer *buffer, uint64_t offset,
                                   uint64_t size)
{
    return (hiz_binding){HIZ_USE_BUFFER_TRANSFER, access, .buffer = *buffer, .offset = offset,
                         .size = size};
}

static hiz_binding texture_transfer(hiz_access access, const hiz_texture *texture)
{
    return (hiz_binding){HIZ_USE_TEXTURE_TRANSFER, access, .texture = *texture};
}

hiz_status hiz_gpu_copy(hiz_gpu *gpu, const hiz_buffer *from, uint64_t offset, uint64_t size,
                        const hiz_buffer *to)
{
    hiz_command *command;
    const hiz_binding bindings[2] = {buffer_transfer(HIZ_WRITES, to, 0, size),
                                     buffer_transfer(HIZ_READS, from, offset, size)};
    return append(gpu, HIZ_COMMAND_COPY, bindings, 2, &command);
}

hiz_status hiz_gpu_fill(hiz_gpu *gpu, const hiz_buffer *buffer, uint64_t offset, uint64_t size)
{
    hiz_command *command;
    const hiz_binding binding = buffer_transfer(HIZ_WRITES, buffer, offset, size);
    return append(gpu, HIZ_COMMAND_FILL, &binding, 1, &command);
}

hiz_status hiz_gpu_write_texture(hiz_gpu *gpu, const hiz_texture *texture,
                                 const uint32_t rectangle[4], uint32_t row_texels,
                                 const void *texels)
{
    hiz_command *command;
    const hiz_binding binding = texture_transfer(HIZ_WRITES, texture);
    HIZ_TRY(append(gpu, HIZ_COMMAND_WRITE_TEXTURE, &binding, 1, &command));
    memcpy(command->write.rectangle, rectangle, sizeof command->write.rectangle);
    command->write.row_texels = row_texels;
    command->write.texels = texels;
    return HIZ_OK;
}

hiz_status hiz_gpu_copy_depth(hiz_gpu *gpu, const hiz_texture *from, const uint32_t corner[2],
                              const hiz_texture *to)
{
    hiz_command *command;
    const hiz_binding bindings[2] = {texture_transfer(HIZ_WRITES, to),
                                     texture_transfer(HIZ_READS, from)};
    HIZ_TRY(append(gpu, HIZ_COMMAND_COPY_DEPTH, bindings, 2, &command));
    memcpy(command->copy_corner, corner, sizeof command->copy_corner);
    return HIZ_OK;
}

hiz_status hiz_gpu_clear_depth(hiz_gpu *gpu, const hiz_texture *texture, float depth)
{
    hiz_command *command;
    const hiz_binding binding = texture_transfer(HIZ_WRITES, texture);
    HIZ_TRY(append(gpu, HIZ_COMMAND_CLEAR_DEPTH, &binding, 1, &command));
    command->clear_depth = depth;
    return HIZ_OK;
}

hiz_status hiz_gpu_submit_from(hiz_gpu *gpu, uint32_t first)
{
    hiz_command *commands = gpu->commands + first;
    uint32_t count = gpu->command_count - first;
    gpu->command_count = first;
    return gpu->backend->submit(gpu, commands, count, hiz_derive_barriers(commands, count));
}

hiz_status hiz_gpu_submit(hiz_gpu *gpu)
{
    HIZ_TRY(hiz_pipelines_await(gpu));
    return hiz_gpu_submit_from(gpu, 0);
}

void hiz_gpu_discard(hiz_gpu *gpu)
{
    gpu->command_count = 0;
}
