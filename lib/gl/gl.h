/* The only code that calls GL. It knows textures, buffers and programs, and nothing of culling.
 *
 * Whatever a function here binds or sets is noted first, and hiz_gl_restore() puts it all back.
 * None of them raises a GL error for bad input, and none calls glGetError. */
#ifndef HIZ_GL_H
#define HIZ_GL_H

#include <glad/gl.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint32_t version; /* 43 for 4.3 */
    bool is_es, is_compatibility;
    bool has_subgroups, has_image_atomics, has_cube_arrays, has_multisample_arrays;
    bool has_stencil_mode, has_bind_by_unit, has_labels;
    bool needs_glsl_extensions;   /* GLSL 4.30 is missing, but its parts are there */
    bool inlines_uniforms;        /* and may go on using their old values: zink */
    bool forgets_unbound_buffers; /* see ordering.c */
    uint32_t spare_bindings;
    uint32_t texture_size, texture_layers, texture_units;
    uint32_t group_size, images, storage_blocks, uniform_bindings;
    uint32_t storage_alignment;
    uint64_t storage_bytes;
} hiz_gl_limits;

typedef struct {
    int kind;
    GLenum target;
    GLuint index;
    GLenum parameter;
    GLint64 values[6];
} hiz_gl_change;

/* More than the distinct bindings and settings that any one call can change. */
enum { HIZ_GL_MAX_CHANGES = 64 };

typedef struct {
    GLuint name;
    uint64_t size;
} hiz_gl_buffer;

/* The upper half of NVIDIA's 96 storage bindings, and more buffers than a call can name. */
enum { HIZ_GL_FIRST_SPARE = 48, HIZ_GL_MAX_SPARES = 48, HIZ_GL_MAX_HOST_BUFFERS = 16 };

typedef struct {
    bool has_dispatched; /* in this call */
    uint32_t host_buffer_count;
    GLuint host_buffers[HIZ_GL_MAX_HOST_BUFFERS]; /* that this call names */
    GLuint spares[HIZ_GL_MAX_SPARES];             /* what was left on each spare binding */
    uint32_t next_spare;                          /* to give up */
    hiz_gl_buffer sink;
} hiz_gl_ordering;

typedef struct {
    GladGLContext fn;
    hiz_gl_limits limits;
    GLuint sampler;
    bool keeps_bindings; /* the host does not need the published bindings back */
    hiz_gl_ordering ordering;
    uint32_t change_count;
    hiz_gl_change changes[HIZ_GL_MAX_CHANGES];
} hiz_gl;

/* ---- loader.c ---- */

typedef enum { HIZ_GL_OPEN, HIZ_GL_NO_CONTEXT, HIZ_GL_NO_COMPUTE, HIZ_GL_NO_MEMORY } hiz_gl_opening;

hiz_gl_opening hiz_gl_open(hiz_gl *gl, GLADloadfunc load);
void hiz_gl_close(hiz_gl *gl);
void hiz_gl_label(hiz_gl *gl, GLenum type, GLuint name, const char *label);
GLint hiz_gl_integer(hiz_gl *gl, GLenum parameter);

/* ---- state.c ---- */

void hiz_gl_restore(hiz_gl *gl);
/* False, with nothing changed, if the host's program could not be made current again. */
bool hiz_gl_use_program(hiz_gl *gl, GLuint program);
void hiz_gl_bind_buffer(hiz_gl *gl, GLenum target, GLuint buffer);
/* A size of 0 binds the whole buffer. */
void hiz_gl_bind_range(hiz_gl *gl, GLenum target, GLuint index, GLuint buffer, uint64_t offset,
                       uint64_t size);
void hiz_gl_bind_texture(hiz_gl *gl, GLuint unit, GLenum target, GLuint texture);
/* Binds a texture on unit 0 if that is its target. */
bool hiz_gl_try_texture(hiz_gl *gl, GLenum target, GLuint texture);
void hiz_gl_bind_sampler(hiz_gl *gl, GLuint unit);

typedef struct {
    GLuint texture;
    GLint level;
    GLint layer; /* negative for all */
    GLenum access, format;
} hiz_gl_image;

void hiz_gl_bind_image(hiz_gl *gl, GLuint unit, const hiz_gl_image *image);
void hiz_gl_bind_framebuffer(hiz_gl *gl, GLenum target, GLuint framebuffer);
void hiz_gl_bind_renderbuffer(hiz_gl *gl, GLuint renderbuffer);
void hiz_gl_disable(hiz_gl *gl, GLenum capability);
void hiz_gl_allow_depth_writes(hiz_gl *gl);
void hiz_gl_set_pixel_store(hiz_gl *gl, GLenum parameter, GLint value);
/* Of a texture that is bound on the active unit. */
void hiz_gl_set_texture_parameter(hiz_gl *gl, GLenum target, GLuint texture, GLenum parameter,
                                  GLint value);
/* These two changes are meant to last. */
void hiz_gl_leave_bound(hiz_gl *gl, GLuint storage_binding, GLuint buffer, uint64_t size);
void hiz_gl_bind_for_host(hiz_gl *gl, GLuint unit, GLuint array_texture, GLuint uniform_binding,
                          GLuint buffer);

/* ---- ordering.c ---- */

bool hiz_gl_ordering_open(hiz_gl *gl);
void hiz_gl_ordering_close(hiz_gl *gl);
void hiz_gl_note_host_buffer(hiz_gl *gl, GLuint buffer);
/* Orders a dispatch's writes after the host's earlier reads. */
void hiz_gl_order_dispatch(hiz_gl *gl);
/* Orders the host's later updates after the call's dispatches, and puts its state back. */
void hiz_gl_end_call(hiz_gl *gl);

/* ---- programs.c ---- */

typedef struct {
    GLuint name;
    GLuint shader; /* until it is finished */
    GLint job_location;
} hiz_gl_program;

/* A compute program whose one uniform is `uvec4 job[]`. Starting one does not wait for the
 * compiler, so a driver may build several at once. If finishing fails, `log` says why. */
bool hiz_gl_program_start(hiz_gl *gl, const char *defines, const char *source,
                          hiz_gl_program *program);
bool hiz_gl_program_finish(hiz_gl *gl, const char *label, hiz_gl_program *program, char *log,
                           size_t log_size);
void hiz_gl_program_destroy(hiz_gl *gl, hiz_gl_program *program);
void hiz_gl_set_job(hiz_gl *gl, const hiz_gl_program *program, const uint32_t *words,
                    uint32_t count);
void hiz_gl_dispatch(hiz_gl *gl, const uint32_t groups[3]);
void hiz_gl_barrier(hiz_gl *gl, GLbitfield readers);

/* ---- buffers.c ---- */

typedef enum { HIZ_GL_BUFFER_OK, HIZ_GL_BUFFER_UNKNOWN, HIZ_GL_BUFFER_MAPPED } hiz_gl_buffer_state;

hiz_gl_buffer_state hiz_gl_inspect_buffer(hiz_gl *gl, GLuint name, uint64_t *size);
/* Grows a buffer to at least `size`, losing its contents. False if the memory is not there. */
bool hiz_gl_buffer_reserve(hiz_gl *gl, hiz_gl_buffer *buffer, uint64_t size, GLenum usage,
                           const char *label);
void hiz_gl_buffer_destroy(hiz_gl *gl, hiz_gl_buffer *buffer);
/* Only for storage that no dispatch has used: on NVIDIA 580 it overtakes those still queued. */
void hiz_gl_buffer_write(hiz_gl *gl, GLuint buffer, uint64_t offset, uint64_t size,
                         const void *data);
/* New contents from the start, while queued work keeps the old. False if the memory is not there.
 */
bool hiz_gl_buffer_replace(hiz_gl *gl, GLuint buffer, uint64_t size, const void *data);
/* Waits for the GPU if it is still writing. */
bool hiz_gl_buffer_read(hiz_gl *gl, GLuint buffer, uint64_t offset, uint64_t size, void *data);
void hiz_gl_buffer_copy(hiz_gl *gl, GLuint from, uint64_t from_offset, GLuint to,
                        uint64_t to_offset, uint64_t size);

GLsync hiz_gl_fence_create(hiz_gl *gl);
typedef enum { HIZ_GL_FENCE_PASSED, HIZ_GL_FENCE_PENDING, HIZ_GL_FENCE_FAILED } hiz_gl_fence_state;

hiz_gl_fence_state hiz_gl_fence_wait(hiz_gl *gl, GLsync fence, uint64_t timeout_ns);
void hiz_gl_fence_destroy(hiz_gl *gl, GLsync *fence);

/* ---- textures.c ---- */

typedef struct {
    GLenum target, format;
    uint32_t width, height, layers, levels, samples;
} hiz_gl_texture_shape;

typedef struct {
    GLuint name;
    hiz_gl_texture_shape shape;
} hiz_gl_texture;

/* Unfiltered. False if the memory is not there, or the driver chose another sample count. */
bool hiz_gl_texture_create(hiz_gl *gl, hiz_gl_texture_shape shape, const char *label,
                           hiz_gl_texture *texture);
void hiz_gl_texture_destroy(hiz_gl *gl, hiz_gl_texture *texture);
uint64_t hiz_gl_texture_bytes(const hiz_gl_texture *texture);
/* Writes a rectangle (x, y, width, height) in every layer of an R32F or R32UI texture. */
void hiz_gl_texture_write(hiz_gl *gl, const hiz_gl_texture *texture, const uint32_t rectangle[4],
                          uint32_t row_texels, const void *data);

typedef enum {
    HIZ_GL_FOUND,
    HIZ_GL_UNKNOWN_NAME,
    HIZ_GL_OTHER_TARGET,
    HIZ_GL_INCOMPLETE,
    HIZ_GL_NOT_DEPTH
} hiz_gl_finding;

/* A host's depth image. Sizes are 0 where GL cannot tell them. */
typedef struct {
    uint32_t width, height, layers, samples;
    uint32_t depth_bits; /* 0 for R32F */
    bool is_float, has_stencil;
} hiz_gl_depth;

hiz_gl_finding hiz_gl_inspect_texture(hiz_gl *gl, GLenum target, GLuint name, hiz_gl_depth *depth);
/* Undoes, until the restore, the settings that a sampler object cannot override. */
void hiz_gl_expose_depth(hiz_gl *gl, GLenum target, GLuint name, const hiz_gl_depth *depth);

/* ---- framebuffers.c ---- */

hiz_gl_finding hiz_gl_inspect_renderbuffer(hiz_gl *gl, GLuint name, hiz_gl_depth *depth);
hiz_gl_finding hiz_gl_inspect_framebuffer(hiz_gl *gl, GLuint name, hiz_gl_depth *depth);
/* The texture format that a blit from this depth needs. */
GLenum hiz_gl_depth_format(const hiz_gl_depth *depth);

typedef struct {
    GLuint read, draw;
} hiz_gl_blitter;

/* Fills a depth texture from `corner` of a framebuffer or a renderbuffer. */
bool hiz_gl_copy_depth(hiz_gl *gl, hiz_gl_blitter *blitter, GLenum source_type, GLuint source,
                       const uint32_t corner[2], const hiz_gl_texture *texture);
bool hiz_gl_clear_depth(hiz_gl *gl, hiz_gl_blitter *blitter, const hiz_gl_texture *texture,
                        float depth);
void hiz_gl_blitter_create(hiz_gl *gl, hiz_gl_blitter *blitter);
void hiz_gl_blitter_destroy(hiz_gl *gl, hiz_gl_blitter *blitter);

#endif
