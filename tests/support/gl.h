/* Makes GL objects with the calls that OpenGL 3.3 and OpenGL ES 3.1 share. All are released after
 * the test. Making or reading one leaves the host's bindings as they were. */
#ifndef TESTS_SUPPORT_GL_H
#define TESTS_SUPPORT_GL_H

#include "tests/support/fixture.h"

GLuint make_buffer(const void *data, size_t bytes);
void write_buffer(GLuint buffer, size_t offset, const void *data, size_t bytes);
/* This issues no barrier, because whoever wrote the buffer must do that. */
void *read_buffer(GLuint buffer, size_t offset, size_t bytes);

/* A guarded output has `count` words between two runs of guard words. Every word starts as
 * GUARD_WORD. */
#define GUARD_WORD 0xDEADBEEFU
enum { GUARD_COUNT = 9 };
typedef struct {
    hiz_array array;
    size_t count;
} guarded;

guarded make_guarded(size_t count);
/* Fails the test if a guard word has changed. */
uint32_t *read_guarded(const guarded *output);

/* Generates a texture name without storage. */
GLuint make_texture(void);
/* One level of GL_R32F or of any sized depth format, with GL's default sampler state. The target
 * is GL_TEXTURE_2D, _2D_ARRAY, _CUBE_MAP or _CUBE_MAP_ARRAY; `depths` may be NULL. */
GLuint make_layered_texture(GLenum target, GLenum format, uint32_t width, uint32_t height,
                            uint32_t layers, const float *depths);
GLuint make_depth_texture(GLenum format, uint32_t width, uint32_t height, const float *depths);
/* Returns the value that a texture of this format holds after `depth` is stored in it. */
float stored_depth(GLenum format, float depth);

GLuint make_framebuffer(void);
GLuint make_renderbuffer(GLenum format, uint32_t width, uint32_t height, int samples);
GLuint make_sampler(void);
GLuint make_vertex_array(void);

/* `texts` ends with NULL. The #version line and default precisions are put in front, and on OpenGL
 * 3.3 so are the extensions that provide the features of 4.3. */
GLuint make_shader(GLenum type, const char *const *texts);
/* `second` is 0 for a compute program. */
GLuint make_program(GLuint first, GLuint second);
#define TEXTS(...) ((const char *const[]){__VA_ARGS__, NULL})

#endif
