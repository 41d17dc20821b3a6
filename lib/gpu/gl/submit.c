/* Runs a command list. */
#include "lib/gpu/gl/gl.h"

/* Each bit also makes writes of its kind wait for earlier reads (OpenGL 4.6, section 7.13.2). */
static const struct {
    hiz_use use;
    GLbitfield bits;
} barriers[] = {
    {HIZ_USE_STORAGE, GL_SHADER_STORAGE_BARRIER_BIT},
    {HIZ_USE_UNIFORM, GL_UNIFORM_BARRIER_BIT},
    {HIZ_USE_BUFFER_TRANSFER, GL_BUFFER_UPDATE_BARRIER_BIT},
    {HIZ_USE_HOST_BUFFER, GL_COMMAND_BARRIER_BIT | GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT |
                              GL_ELEMENT_ARRAY_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT |
                              GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_PIXEL_BUFFER_BARRIER_BIT |
                              GL_ATOMIC_COUNTER_BARRIER_BIT | GL_CLIENT_MAPPED_BUFFER_BARRIER_BIT},
    {HIZ_USE_INDIRECT, GL_COMMAND_BARRIER_BIT},
    {HIZ_USE_SAMPLED, GL_TEXTURE_FETCH_BARRIER_BIT},
    {HIZ_USE_IMAGE, GL_SHADER_IMAGE_ACCESS_BARRIER_BIT},
    {HIZ_USE_TEXTURE_TRANSFER, GL_TEXTURE_UPDATE_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT}};

static void issue_barrier(hiz_gl *gl, uint32_t uses)
{
    GLbitfield bits = 0;
    for (size_t i = 0; i < sizeof barriers / sizeof *barriers; i++)
        bits |= uses & barriers[i].use ? barriers[i].bits : 0;
    if (!gl->features.has_persistent_mapping) /* the bit is then an error */
        bits &= ~(GLbitfield)GL_CLIENT_MAPPED_BUFFER_BARRIER_BIT;
    if (bits)
        gl->fn.MemoryBarrier(bits);
}

static void bind(hiz_gl *gl, const hiz_binding *binding)
{
    if (binding->use == HIZ_USE_SAMPLED)
        hiz_gl_bind_sampled(gl, binding->slot, &binding->texture);
    else if (binding->use == HIZ_USE_IMAGE)
        hiz_gl_bind_image(gl, binding, hiz_gl_format(binding->texture.desc.format));
    else if (binding->use == HIZ_USE_UNIFORM)
        hiz_gl_bind_range(gl, GL_UNIFORM_BUFFER, binding->slot, binding->buffer.handle, 0, 0);
    else if (binding->use == HIZ_USE_INDIRECT)
        hiz_gl_bind_buffer(gl, GL_DISPATCH_INDIRECT_BUFFER, binding->buffer.handle);
    else if (binding->buffer.handle)
        hiz_gl_bind_range(gl, GL_SHADER_STORAGE_BUFFER, binding->slot, binding->buffer.handle,
                          binding->offset, binding->size);
    else /* GL requires a buffer behind every block that a shader declares. */
        hiz_gl_bind_range(gl, GL_SHADER_STORAGE_BUFFER, binding->slot, gl->zeros.handle, 0, 0);
}

static void dispatch(hiz_gl *gl, const hiz_command *command)
{
    const hiz_gl_program *program = (const hiz_gl_program *)command->dispatch.pipeline;
    const uint32_t *workgroups = command->dispatch.workgroups;
    gl->fn.UseProgram(program->name);
    for (uint32_t i = 0; i < command->binding_count; i++)
        bind(gl, &command->bindings[i]);
    gl->fn.Uniform4uiv(program->location, (GLsizei)command->dispatch.parameter_bytes / 16,
                       command->dispatch.parameters);
    const hiz_binding *last = &command->bindings[command->binding_count - 1];
    if (last->use == HIZ_USE_INDIRECT)
        gl->fn.DispatchComputeIndirect((GLintptr)last->offset);
    else
        gl->fn.DispatchCompute(workgroups[0], workgroups[1], workgroups[2]);
}

static hiz_status run_command(hiz_gl *gl, const hiz_command *command)
{
    const hiz_binding *to = &command->bindings[0], *from = &command->bindings[1];
    switch (command->kind) {
    case HIZ_COMMAND_DISPATCH:
        dispatch(gl, command);
        break;
    case HIZ_COMMAND_COPY:
        hiz_gl_copy(gl, from->buffer.handle, from->offset, to->buffer.handle, to->offset, to->size);
        break;
    case HIZ_COMMAND_FILL:
        hiz_gl_fill(gl, to->buffer.handle, to->offset, to->size);
        break;
    case HIZ_COMMAND_WRITE_TEXTURE:
        hiz_gl_write_texture(gl, command);
        break;
    case HIZ_COMMAND_COPY_DEPTH:
        return hiz_gl_copy_depth(gl, command);
    case HIZ_COMMAND_CLEAR_DEPTH:
        return hiz_gl_clear_depth(gl, command);
    }
    return HIZ_OK;
}

static bool has_dispatch(const hiz_command *commands, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (commands[i].kind == HIZ_COMMAND_DISPATCH)
            return true;
    return false;
}

hiz_status hiz_gl_submit(hiz_gpu *gpu, const hiz_command *commands, uint32_t count,
                         uint32_t last_barrier)
{
    hiz_gl *gl = hiz_gl_of(gpu);
    if (has_dispatch(commands, count) && !hiz_gl_save_program(gl))
        return HIZ_FAIL(gpu, HIZ_ERROR_HOST_STATE,
                        "the current program is flagged for deletion or failed to relink, so it "
                        "could not be put back; call glUseProgram(0) first");
    for (uint32_t i = 0; i < count; i++) {
        issue_barrier(gl, commands[i].barrier);
        HIZ_TRY(run_command(gl, &commands[i]));
    }
    issue_barrier(gl, last_barrier);
    hiz_gl_order_later_updates(gl, commands, count);
    return HIZ_OK;
}
