/* Small OpenGL helpers. */
#ifndef TOOLS_GPU_H
#define TOOLS_GPU_H

#include <epoxy/gl.h>
#include <stdbool.h>
#include <stddef.h>

/* Each source starts with its #version. A shader that fails prints its log and ends the program.
 * `fragment` may be NULL, for depth alone. */
GLuint gpu_program(const char *vertex, const char *fragment);
GLuint gpu_compute_program(const char *source);

/* Use these for other stages, or for a source in several pieces. Linking deletes the shaders. */
GLuint gpu_shader(GLenum stage, const char *const *pieces, int count);
GLuint gpu_link(const GLuint *shaders, int count);

/* Both functions use the copy-write binding. gpu_buffer() takes NULL for no data, and ends the
 * program if memory runs out. */
GLuint gpu_buffer(size_t bytes, const void *data);
void gpu_read_buffer(GLuint buffer, size_t bytes, void *data);

/* The texture has one level, no filtering and clamped edges. It stays bound to the active unit. */
GLuint gpu_texture(GLenum format, int width, int height);

/* Milliseconds on a steady clock. */
double clock_milliseconds(void);

/* The same, once the GPU has finished its work. */
double clock_when_idle(void);

/* A timer uses a timer query on a GPU. Software renderers' queries miss compute work, so there it
 * uses glFinish and the clock. Timers do not nest, and stopping one waits for the GPU. */
typedef struct {
    GLuint query;
    double started;
} gpu_timer;
gpu_timer gpu_timer_start(void);
double gpu_timer_stop(gpu_timer timer); /* milliseconds */

bool gpu_is_software(void);

/* Returns false, and prints the error on stderr, if glGetError has one. */
bool gpu_raised_no_error(void);

#endif
