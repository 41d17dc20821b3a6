/* Small OpenGL chores. */
#ifndef TOOLS_GPU_H
#define TOOLS_GPU_H

#include <epoxy/gl.h>
#include <stdbool.h>
#include <stddef.h>

/* Each source starts with its #version. A shader that fails prints its log and ends the program.
 * `fragment` may be NULL, for depth alone. */
GLuint gpu_program(const char *vertex, const char *fragment);
GLuint gpu_compute_program(const char *source);

/* For other stages, or sources in several pieces. Linking deletes the shaders. */
GLuint gpu_shader(GLenum stage, const char *const *pieces, int count);
GLuint gpu_link(const GLuint *shaders, int count);

/* `data` may be NULL. Both use the copy-write binding. A lack of memory ends the program. */
GLuint gpu_buffer(size_t bytes, const void *data);
void gpu_read_buffer(GLuint buffer, size_t bytes, void *data);

/* One level, unfiltered and clamped. It is left bound to the active unit. */
GLuint gpu_texture(GLenum format, int width, int height);

/* Milliseconds on a steady clock. */
double clock_milliseconds(void);

/* A timer query, or glFinish and the clock on software renderers, whose queries miss compute work.
 * Timers do not nest. Stopping waits for the GPU. */
typedef struct {
    GLuint query;
    double started;
} gpu_timer;
gpu_timer gpu_timer_start(void);
double gpu_timer_stop(gpu_timer timer); /* milliseconds */

bool gpu_is_software(void);

/* Asks glGetError, and reports any error on stderr. */
bool gpu_raised_no_error(void);

#endif
