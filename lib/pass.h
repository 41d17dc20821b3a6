/* One run of a kernel: everything that it reads and writes, and who must see the result. */
#ifndef HIZ_PASS_H
#define HIZ_PASS_H

#include "lib/span.h"
#include "shaders/jobs.h"

/* The next kernel, and uploads into scratch that this one wrote. */
#define HIZ_FOR_KERNELS (GL_SHADER_STORAGE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT)
/* Every way in which a host can read a buffer. */
#define HIZ_FOR_HOST                                                                               \
    (HIZ_FOR_KERNELS | GL_COMMAND_BARRIER_BIT | GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT |               \
     GL_ELEMENT_ARRAY_BARRIER_BIT | GL_UNIFORM_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT |        \
     GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_PIXEL_BUFFER_BARRIER_BIT |                            \
     GL_ATOMIC_COUNTER_BARRIER_BIT | GL_CLIENT_MAPPED_BUFFER_BARRIER_BIT)
/* Queries, hiz.glsl and the next rebuild. */
#define HIZ_FOR_LOOKUPS                                                                            \
    (GL_TEXTURE_FETCH_BARRIER_BIT | GL_UNIFORM_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT |  \
     GL_SHADER_STORAGE_BARRIER_BIT)

enum { HIZ_MAX_GROUPS = 65535, HIZ_MAX_IMAGES = 8 };

/* Bindings with no name are left out. */
typedef struct {
    hiz_kernel kernel;
    uint32_t variant;
    uint32_t *job; /* running the pass fills in the words before JOB_OWN */
    uint32_t job_words;
    GLbitfield readers;
    GLuint record; /* on the uniform binding */
    const hiz_gl_texture *textures[2];
    hiz_gl_image images[HIZ_MAX_IMAGES];
    hiz_span arrays[JOB_MAX_ARRAYS];
} hiz_pass;

hiz_status hiz_pass_run(hiz_context *context, const hiz_pass *pass, uint32_t x, uint32_t y,
                        uint32_t z);
/* With so many threads across and down, as thread_in_grid(group_width) numbers them. */
hiz_status hiz_pass_run_grid(hiz_context *context, const hiz_pass *pass, uint32_t group_width,
                             const uint32_t threads[2], uint32_t layers);
/* For a kernel whose groups share out `count` objects among themselves. */
hiz_status hiz_pass_share(hiz_context *context, const hiz_pass *pass, uint32_t count,
                          uint32_t groups);
/* Over `count` objects, in as many dispatches as the driver's limits take. */
hiz_status hiz_pass_sweep(hiz_context *context, const hiz_pass *pass, uint32_t count,
                          uint32_t objects_per_group);
uint32_t hiz_objects_per_dispatch(const hiz_context *context, const hiz_pass *pass,
                                  uint32_t objects_per_group);

/* Zeroes every word of each element. */
hiz_status hiz_clear(hiz_context *context, hiz_span span, GLbitfield readers);

#endif
