/* These functions touch a buffer only with GPU copies and clears. Reading or writing it from the
 * CPU could make the driver move it to CPU memory, which would spoil the timings. */
#ifndef TOOLS_BUFFER_H
#define TOOLS_BUFFER_H

#include <epoxy/gl.h>
#include <stddef.h>
#include <stdint.h>

GLuint buffer_copy(GLuint buffer, size_t bytes);
void buffer_read(GLuint buffer, size_t bytes, void *data);
void buffer_fill(GLuint buffer, uint32_t word);

/* Both create buffers that hold `data`, and that the CPU has never touched. */
GLuint buffer_upload(const void *data, size_t bytes);
void buffer_upload_copies(const void *data, size_t bytes, uint32_t count, GLuint *copies);

#endif
