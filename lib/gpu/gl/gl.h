/* The inside of the OpenGL back end. Each file calls only those that are listed before it. No
 * function raises a GL error for bad input, and none calls glGetError. */
#ifndef HIZ_GL_H
#define HIZ_GL_H

#include "lib/gpu/backend.h"

#include <glad/gl.h>

typedef struct {
    bool is_compatibility;
    bool has_stencil_mode, has_bind_by_unit, has_labels, has_persistent_mapping;
    bool needs_glsl_extensions;     /* GLSL 4.30 is missing, but its parts are there */
    bool inlines_uniforms;          /* zink does, and may then go on using their old values */
    bool orders_only_bound_buffers; /* see ordering.c */
    uint32_t spare_bindings, texture_units, uniform_bindings;
} hiz_gl_features;

/* One binding or setting of the host's, as it was before the call changed it. */
typedef struct {
    int kind;
    GLenum target;
    GLuint index;
    GLenum parameter;
    GLint64 values[6];
} hiz_gl_change;

enum {
    HIZ_GL_MAX_CHANGES = 64, /* more than any one call makes */
    /* The spare bindings are the upper half of NVIDIA's 96 storage bindings. */
    HIZ_GL_FIRST_SPARE = 48,
    HIZ_GL_MAX_SPARES = 48,
    HIZ_GL_ZERO_BYTES = 1024
};

typedef struct {
    hiz_gpu gpu;
    GladGLContext fn;
    hiz_gl_features features;
    GLuint sampler;
    GLuint read_framebuffer, draw_framebuffer;
    /* HIZ_GL_ZERO_BYTES of zeros, then a word that takes the copies that ordering.c makes. */
    hiz_buffer zeros;

    bool keeps_bindings; /* the host does not need the published bindings back */
    uint32_t change_count;
    hiz_gl_change changes[HIZ_GL_MAX_CHANGES];

    GLuint spares[HIZ_GL_MAX_SPARES]; /* the buffer that was left on each spare binding */
    uint32_t next_spare;              /* to give up when all are taken */
} hiz_gl;

static inline hiz_gl *hiz_gl_of(hiz_gpu *gpu)
{
    return (hiz_gl *)gpu;
}

static inline GLint hiz_gl_integer(hiz_gl *gl, GLenum parameter)
{
    GLint value = 0;
    gl->fn.GetIntegerv(parameter, &value);
    return value;
}

static inline void hiz_gl_label(hiz_gl *gl, GLenum type, GLuint name, const char *label)
{
    if (gl->features.has_labels)
        gl->fn.ObjectLabel(type, name, -1, label);
}

/* ---- functions.c ---- */

/* `loader` points to a hiz_get_proc_address. */
GLADapiproc hiz_gl_find_function(void *loader, const char *name);

/* ---- features.c ---- */

hiz_status hiz_gl_load(hiz_gl *gl, hiz_get_proc_address load);

/* ---- state.c ---- */

void hiz_gl_restore(hiz_gl *gl);

/* Call this before glUseProgram. False if the host's program could not be made current again. */
bool hiz_gl_save_program(hiz_gl *gl);
void hiz_gl_bind_buffer(hiz_gl *gl, GLenum target, GLuint buffer);
/* A size of 0 binds the whole buffer. */
void hiz_gl_bind_range(hiz_gl *gl, GLenum target, GLuint index, GLuint buffer, uint64_t offset,
                       uint64_t size);
/* Also makes the unit active. */
void hiz_gl_bind_texture(hiz_gl *gl, GLuint unit, GLenum target, GLuint texture);
/* Binds a texture on unit 0 if that is its target. */
bool hiz_gl_try_texture(hiz_gl *gl, GLenum target, GLuint texture);
void hiz_gl_bind_sampler(hiz_gl *gl, GLuint unit);
void hiz_gl_bind_image(hiz_gl *gl, const hiz_binding *image, GLenum format);
void hiz_gl_bind_framebuffer(hiz_gl *gl, GLenum target, GLuint framebuffer);
void hiz_gl_bind_renderbuffer(hiz_gl *gl, GLuint renderbuffer);
void hiz_gl_disable(hiz_gl *gl, GLenum capability);
void hiz_gl_allow_depth_writes(hiz_gl *gl);
void hiz_gl_set_pixel_store(hiz_gl *gl, GLenum parameter, GLint value);
/* For a texture that hiz_gl_bind_texture() has just bound to the unit. */
void hiz_gl_set_texture_parameter(hiz_gl *gl, GLuint unit, GLenum target, GLuint texture,
                                  GLenum parameter, GLint value);

/* These two make bindings that are not undone. */
void hiz_gl_leave_bound(hiz_gl *gl, GLuint storage_binding, GLuint buffer, uint64_t size);
hiz_status hiz_gl_bind_for_host(hiz_gpu *gpu, const hiz_texture *texture, uint32_t unit,
                                const hiz_buffer *uniforms, uint32_t uniform_binding);

/* ---- buffers.c ---- */

hiz_status hiz_gl_import_buffer(hiz_gpu *gpu, const char *name, const hiz_array *array,
                                hiz_buffer *buffer);
/* False unless the name is a buffer that has storage and that a copy may read. */
bool hiz_gl_can_copy_from(hiz_gl *gl, GLuint name);
bool hiz_gl_create_buffer(hiz_gpu *gpu, hiz_buffer *buffer, const char *label);
void hiz_gl_release_buffer(hiz_gpu *gpu, const hiz_buffer *buffer);
bool hiz_gl_write_buffer(hiz_gpu *gpu, const hiz_buffer *buffer, uint64_t offset, uint64_t size,
                         const void *data);
bool hiz_gl_upload(hiz_gpu *gpu, const hiz_buffer *buffer, uint64_t size, const void *data);
hiz_status hiz_gl_read_buffer(hiz_gpu *gpu, const hiz_buffer *buffer, uint64_t offset,
                              uint64_t size, void *data);
void hiz_gl_copy(hiz_gl *gl, GLuint from, uint64_t from_offset, GLuint to, uint64_t to_offset,
                 uint64_t size);
void hiz_gl_fill(hiz_gl *gl, GLuint buffer, uint64_t offset, uint64_t size);

/* ---- textures.c ---- */

GLenum hiz_gl_target(uint32_t kind);
GLenum hiz_gl_format(hiz_format format);
/* A parameter of level 0 of the bound texture. */
uint32_t hiz_gl_level_parameter(hiz_gl *gl, GLenum target, GLenum parameter);

bool hiz_gl_create_texture(hiz_gpu *gpu, hiz_texture *texture, const char *label);
void hiz_gl_release_texture(hiz_gpu *gpu, const hiz_texture *texture);
void hiz_gl_write_texture(hiz_gl *gl, const hiz_command *command);
void hiz_gl_bind_sampled(hiz_gl *gl, GLuint unit, const hiz_texture *texture);

/* ---- framebuffers.c ---- */

/* Does nothing if they exist. */
void hiz_gl_create_framebuffers(hiz_gl *gl);
void hiz_gl_release_framebuffers(hiz_gl *gl);
bool hiz_gl_is_complete(hiz_gl *gl, GLenum target);
hiz_status hiz_gl_copy_depth(hiz_gl *gl, const hiz_command *command);
hiz_status hiz_gl_clear_depth(hiz_gl *gl, const hiz_command *command);

/* ---- host_depth.c ---- */

hiz_status hiz_gl_import_depth(hiz_gpu *gpu, const hiz_depth_source *source, hiz_host_depth *depth);

/* ---- programs.c ---- */

typedef struct {
    hiz_pipeline pipeline;
    GLuint name;
    GLuint shader;  /* until the program is linked */
    GLint location; /* of its parameters */
} hiz_gl_program;

hiz_status hiz_gl_start_program(hiz_gpu *gpu, hiz_pipeline *pipeline);
hiz_status hiz_gl_await_program(hiz_gpu *gpu, hiz_pipeline *pipeline);
void hiz_gl_release_program(hiz_gpu *gpu, hiz_pipeline *pipeline);

/* ---- ordering.c ---- */

void hiz_gl_order_later_updates(hiz_gl *gl, const hiz_command *commands, uint32_t count);
void hiz_gl_empty_spare_bindings(hiz_gl *gl);

/* ---- submit.c ---- */

hiz_status hiz_gl_submit(hiz_gpu *gpu, const hiz_command *commands, uint32_t count,
                         uint32_t last_barrier);

#endif
