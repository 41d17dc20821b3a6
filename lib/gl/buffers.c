/* Buffers and fences. Buffers are edited on the storage target, which most calls save anyway. */
#include "lib/gl/gl.h"

#include <string.h>

static uint64_t size_of_bound(hiz_gl *gl)
{
    GLint64 size = 0;
    gl->fn.GetBufferParameteri64v(GL_SHADER_STORAGE_BUFFER, GL_BUFFER_SIZE, &size);
    return (uint64_t)size;
}

hiz_gl_buffer_state hiz_gl_inspect_buffer(hiz_gl *gl, GLuint name, uint64_t *size)
{
    if (!gl->fn.IsBuffer(name))
        return HIZ_GL_BUFFER_UNKNOWN;
    hiz_gl_bind_buffer(gl, GL_SHADER_STORAGE_BUFFER, name);
    *size = size_of_bound(gl);
    GLint is_mapped = GL_FALSE, access = 0;
    gl->fn.GetBufferParameteriv(GL_SHADER_STORAGE_BUFFER, GL_BUFFER_MAPPED, &is_mapped);
    if (is_mapped)
        gl->fn.GetBufferParameteriv(GL_SHADER_STORAGE_BUFFER, GL_BUFFER_ACCESS_FLAGS, &access);
    return is_mapped && !(access & GL_MAP_PERSISTENT_BIT) ? HIZ_GL_BUFFER_MAPPED : HIZ_GL_BUFFER_OK;
}

bool hiz_gl_buffer_reserve(hiz_gl *gl, hiz_gl_buffer *buffer, uint64_t size, GLenum usage,
                           const char *label)
{
    if (size <= buffer->size)
        return true;
    /* A count that creeps up should not allocate in every frame. */
    if (size < buffer->size + buffer->size / 2)
        size = buffer->size + buffer->size / 2;
    if (size > PTRDIFF_MAX)
        return false;
    if (!buffer->name)
        gl->fn.GenBuffers(1, &buffer->name);
    if (!buffer->name)
        return false;
    hiz_gl_bind_buffer(gl, GL_SHADER_STORAGE_BUFFER, buffer->name);
    hiz_gl_label(gl, GL_BUFFER, buffer->name, label);
    gl->fn.BufferData(GL_SHADER_STORAGE_BUFFER, (GLsizeiptr)size, NULL, usage);
    buffer->size = size_of_bound(gl) == size ? size : 0;
    return buffer->size != 0;
}

void hiz_gl_buffer_destroy(hiz_gl *gl, hiz_gl_buffer *buffer)
{
    if (buffer->name)
        gl->fn.DeleteBuffers(1, &buffer->name);
    *buffer = (hiz_gl_buffer){0};
}

void hiz_gl_buffer_write(hiz_gl *gl, GLuint buffer, uint64_t offset, uint64_t size,
                         const void *data)
{
    hiz_gl_bind_buffer(gl, GL_SHADER_STORAGE_BUFFER, buffer);
    gl->fn.BufferSubData(GL_SHADER_STORAGE_BUFFER, (GLintptr)offset, (GLsizeiptr)size, data);
}

bool hiz_gl_buffer_replace(hiz_gl *gl, GLuint buffer, uint64_t size, const void *data)
{
    hiz_gl_bind_buffer(gl, GL_SHADER_STORAGE_BUFFER, buffer);
    void *mapped = gl->fn.MapBufferRange(GL_SHADER_STORAGE_BUFFER, 0, (GLsizeiptr)size,
                                         GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
    if (!mapped)
        return false;
    memcpy(mapped, data, size);
    return gl->fn.UnmapBuffer(GL_SHADER_STORAGE_BUFFER);
}

bool hiz_gl_buffer_read(hiz_gl *gl, GLuint buffer, uint64_t offset, uint64_t size, void *data)
{
    hiz_gl_bind_buffer(gl, GL_SHADER_STORAGE_BUFFER, buffer);
    const void *mapped = gl->fn.MapBufferRange(GL_SHADER_STORAGE_BUFFER, (GLintptr)offset,
                                               (GLsizeiptr)size, GL_MAP_READ_BIT);
    if (!mapped)
        return false;
    memcpy(data, mapped, size);
    return gl->fn.UnmapBuffer(GL_SHADER_STORAGE_BUFFER);
}

void hiz_gl_buffer_copy(hiz_gl *gl, GLuint from, uint64_t from_offset, GLuint to,
                        uint64_t to_offset, uint64_t size)
{
    hiz_gl_bind_buffer(gl, GL_SHADER_STORAGE_BUFFER, from);
    hiz_gl_bind_buffer(gl, GL_COPY_WRITE_BUFFER, to);
    gl->fn.CopyBufferSubData(GL_SHADER_STORAGE_BUFFER, GL_COPY_WRITE_BUFFER, (GLintptr)from_offset,
                             (GLintptr)to_offset, (GLsizeiptr)size);
}

GLsync hiz_gl_fence_create(hiz_gl *gl)
{
    return gl->fn.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
}

hiz_gl_fence_state hiz_gl_fence_wait(hiz_gl *gl, GLsync fence, uint64_t timeout_ns)
{
    GLenum answer = gl->fn.ClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, timeout_ns);
    if (answer == GL_ALREADY_SIGNALED || answer == GL_CONDITION_SATISFIED)
        return HIZ_GL_FENCE_PASSED;
    return answer == GL_TIMEOUT_EXPIRED ? HIZ_GL_FENCE_PENDING : HIZ_GL_FENCE_FAILED;
}

void hiz_gl_fence_destroy(hiz_gl *gl, GLsync *fence)
{
    if (*fence)
        gl->fn.DeleteSync(*fence);
    *fence = NULL;
}
