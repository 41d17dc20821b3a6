/* The library's own buffers, and what can be learnt about the host's. Buffers are edited on the
 * storage target, because most calls have to save that binding anyway. */
#include "lib/gpu/gl/gl.h"

#include "lib/base/numbers.h"

#include <inttypes.h>
#include <string.h>

static uint64_t size_of_bound(hiz_gl *gl)
{
    GLint64 size = 0;
    gl->fn.GetBufferParameteri64v(GL_SHADER_STORAGE_BUFFER, GL_BUFFER_SIZE, &size);
    return (uint64_t)size;
}

/* GL lets no command use a buffer that is mapped, unless the mapping is persistent. */
static bool is_bound_locked(hiz_gl *gl)
{
    GLint is_mapped = GL_FALSE, access = 0;
    gl->fn.GetBufferParameteriv(GL_SHADER_STORAGE_BUFFER, GL_BUFFER_MAPPED, &is_mapped);
    if (is_mapped)
        gl->fn.GetBufferParameteriv(GL_SHADER_STORAGE_BUFFER, GL_BUFFER_ACCESS_FLAGS, &access);
    return is_mapped && !(access & GL_MAP_PERSISTENT_BIT);
}

hiz_status hiz_gl_import_buffer(hiz_gpu *gpu, const char *name, const hiz_array *array,
                                hiz_buffer *buffer)
{
    hiz_gl *gl = hiz_gl_of(gpu);
    HIZ_REQUIRE(gpu, !array->vulkan_buffer,
                "%s.vulkan_buffer is set, but this is an OpenGL context; give a buffer", name);
    HIZ_REQUIRE(gpu, gl->fn.IsBuffer(array->buffer),
                "%s.buffer is %u, which is no buffer of this GL context", name, array->buffer);
    hiz_gl_bind_buffer(gl, GL_SHADER_STORAGE_BUFFER, array->buffer);
    HIZ_REQUIRE(gpu, !is_bound_locked(gl), "%s.buffer is mapped; unmap it, or map it persistently",
                name);
    *buffer = (hiz_buffer){array->buffer, size_of_bound(gl), .usage = HIZ_BUFFER_IMPORTED};
    return HIZ_OK;
}

bool hiz_gl_can_copy_from(hiz_gl *gl, GLuint name)
{
    if (!gl->fn.IsBuffer(name))
        return false;
    hiz_gl_bind_buffer(gl, GL_SHADER_STORAGE_BUFFER, name);
    return size_of_bound(gl) > 0 && !is_bound_locked(gl);
}

/* Kernels then write straight to the CPU's memory, and reading that takes no call to the driver. */
static bool allocate_mapped(hiz_gl *gl, hiz_buffer *buffer)
{
    const GLbitfield access =
        GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    const GLsizeiptr size = (GLsizeiptr)buffer->size;
    (gl->gpu.limits.is_es ? gl->fn.BufferStorageEXT : gl->fn.BufferStorage)(
        GL_SHADER_STORAGE_BUFFER, size, NULL, access | GL_CLIENT_STORAGE_BIT);
    if (size_of_bound(gl) == buffer->size)
        buffer->mapping = gl->fn.MapBufferRange(GL_SHADER_STORAGE_BUFFER, 0, size, access);
    return buffer->mapping != NULL;
}

static bool allocate_bound(hiz_gl *gl, hiz_buffer *buffer)
{
    static const GLenum usages[] = {[HIZ_BUFFER_PRIVATE] = GL_DYNAMIC_COPY,
                                    [HIZ_BUFFER_STATIC] = GL_STATIC_DRAW,
                                    [HIZ_BUFFER_UPLOAD] = GL_STREAM_DRAW,
                                    [HIZ_BUFFER_READBACK] = GL_STREAM_READ,
                                    [HIZ_BUFFER_MAPPED] = GL_STREAM_READ};
    if (buffer->usage == HIZ_BUFFER_MAPPED && gl->features.has_persistent_mapping)
        return allocate_mapped(gl, buffer);
    gl->fn.BufferData(GL_SHADER_STORAGE_BUFFER, (GLsizeiptr)buffer->size, NULL,
                      usages[buffer->usage]);
    return size_of_bound(gl) == buffer->size;
}

bool hiz_gl_create_buffer(hiz_gpu *gpu, hiz_buffer *buffer, const char *label)
{
    hiz_gl *gl = hiz_gl_of(gpu);
    GLuint name = 0;
    if (buffer->size <= PTRDIFF_MAX)
        gl->fn.GenBuffers(1, &name);
    if (!name)
        return false;
    buffer->handle = name;
    hiz_gl_bind_buffer(gl, GL_SHADER_STORAGE_BUFFER, name);
    hiz_gl_label(gl, GL_BUFFER, name, label);
    if (allocate_bound(gl, buffer))
        return true;
    hiz_gl_release_buffer(gpu, buffer);
    return false;
}

void hiz_gl_release_buffer(hiz_gpu *gpu, const hiz_buffer *buffer)
{
    hiz_gl *gl = hiz_gl_of(gpu);
    hiz_gl_restore(gl); /* first, because a saved binding may name this buffer */
    gl->fn.DeleteBuffers(1, &(GLuint){buffer->handle});
}

bool hiz_gl_write_buffer(hiz_gpu *gpu, const hiz_buffer *buffer, uint64_t offset, uint64_t size,
                         const void *data)
{
    hiz_gl *gl = hiz_gl_of(gpu);
    hiz_gl_bind_buffer(gl, GL_SHADER_STORAGE_BUFFER, buffer->handle);
    gl->fn.BufferSubData(GL_SHADER_STORAGE_BUFFER, (GLintptr)offset, (GLsizeiptr)size, data);
    return true;
}

static void *map(hiz_gl *gl, const hiz_buffer *buffer, uint64_t offset, uint64_t size,
                 GLbitfield access)
{
    hiz_gl_bind_buffer(gl, GL_SHADER_STORAGE_BUFFER, buffer->handle);
    return gl->fn.MapBufferRange(GL_SHADER_STORAGE_BUFFER, (GLintptr)offset, (GLsizeiptr)size,
                                 access);
}

bool hiz_gl_upload(hiz_gpu *gpu, const hiz_buffer *buffer, uint64_t size, const void *data)
{
    hiz_gl *gl = hiz_gl_of(gpu);
    void *mapped = map(gl, buffer, 0, size, GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
    if (!mapped)
        return false;
    memcpy(mapped, data, size);
    return gl->fn.UnmapBuffer(GL_SHADER_STORAGE_BUFFER);
}

hiz_status hiz_gl_read_buffer(hiz_gpu *gpu, const hiz_buffer *buffer, uint64_t offset,
                              uint64_t size, void *data)
{
    hiz_gl *gl = hiz_gl_of(gpu);
    const void *mapped = map(gl, buffer, offset, size, GL_MAP_READ_BIT);
    if (mapped)
        memcpy(data, mapped, size);
    if (mapped && gl->fn.UnmapBuffer(GL_SHADER_STORAGE_BUFFER))
        return HIZ_OK;
    return HIZ_FAIL(gpu, HIZ_ERROR_MEMORY, "could not read %" PRIu64 " bytes back from the GPU",
                    size);
}

void hiz_gl_copy(hiz_gl *gl, GLuint from, uint64_t from_offset, GLuint to, uint64_t to_offset,
                 uint64_t size)
{
    hiz_gl_bind_buffer(gl, GL_SHADER_STORAGE_BUFFER, from);
    hiz_gl_bind_buffer(gl, GL_COPY_WRITE_BUFFER, to);
    gl->fn.CopyBufferSubData(GL_SHADER_STORAGE_BUFFER, GL_COPY_WRITE_BUFFER, (GLintptr)from_offset,
                             (GLintptr)to_offset, (GLsizeiptr)size);
}

/* OpenGL ES cannot clear a buffer, so this copies some zeros in, and doubles them until done. */
void hiz_gl_fill(hiz_gl *gl, GLuint buffer, uint64_t offset, uint64_t size)
{
    uint64_t done = hiz_min(size, HIZ_GL_ZERO_BYTES);
    hiz_gl_copy(gl, gl->zeros.handle, 0, buffer, offset, done);
    for (; done < size; done *= 2)
        hiz_gl_copy(gl, buffer, offset, buffer, offset + done, hiz_min(done, size - done));
}
