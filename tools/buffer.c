#include "tools/buffer.h"

#include "tools/gpu.h"

static GLuint copy_for(GLenum usage, GLuint buffer, size_t bytes)
{
    GLuint copy = 0;
    glGenBuffers(1, &copy);
    glBindBuffer(GL_COPY_WRITE_BUFFER, copy);
    glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)bytes, NULL, usage);
    glBindBuffer(GL_COPY_READ_BUFFER, buffer);
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, (GLsizeiptr)bytes);
    return copy;
}

GLuint buffer_copy(GLuint buffer, size_t bytes)
{
    return copy_for(GL_STATIC_DRAW, buffer, bytes);
}

void buffer_upload_copies(const void *data, size_t bytes, uint32_t count, GLuint *copies)
{
    const GLuint staging = gpu_buffer(bytes, data);
    for (uint32_t i = 0; i < count; i++)
        copies[i] = buffer_copy(staging, bytes);
    glDeleteBuffers(1, &staging);
}

GLuint buffer_upload(const void *data, size_t bytes)
{
    GLuint buffer = 0;
    buffer_upload_copies(data, bytes, 1, &buffer);
    return buffer;
}

void buffer_read(GLuint buffer, size_t bytes, void *data)
{
    const GLuint staging = copy_for(GL_STREAM_READ, buffer, bytes);
    gpu_read_buffer(staging, bytes, data);
    glDeleteBuffers(1, &staging);
}

void buffer_fill(GLuint buffer, uint32_t word)
{
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    glClearBufferData(GL_COPY_WRITE_BUFFER, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, &word);
}
