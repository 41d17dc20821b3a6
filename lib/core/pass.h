/* A pass is one run of a kernel. These functions append its dispatches to the command list. */
#ifndef HIZ_PASS_H
#define HIZ_PASS_H

#include "lib/core/arrays.h"
#include "shaders/core/parameters.h"

enum { HIZ_MAX_TEXTURES = 2, HIZ_MAX_IMAGES = 8, HIZ_MAX_ARRAYS = 9 };

/* A kernel may declare an array that it will not touch. Its view is then empty. */
typedef struct {
    hiz_buffer_view view;
    hiz_access access;
} hiz_pass_array;

static inline hiz_pass_array hiz_reading(hiz_buffer_view view)
{
    return (hiz_pass_array){view, HIZ_READS};
}

static inline hiz_pass_array hiz_writing(hiz_buffer_view view)
{
    return (hiz_pass_array){view, HIZ_WRITES};
}

/* Kernels write every image. */
typedef struct {
    const hiz_texture *texture;
    int32_t level, layer;
} hiz_pass_image;

/* Each array is indexed by the binding in the kernel. Entries that stay zero are not bound. */
typedef struct {
    const hiz_kernel *kernel;
    uint32_t variant;
    hiz_dispatch_parameters *parameters; /* the start of the kernel's struct; filled in here */
    uint32_t parameter_bytes;
    const hiz_buffer *uniforms;
    const hiz_texture *textures[HIZ_MAX_TEXTURES];
    hiz_pass_image images[HIZ_MAX_IMAGES];
    hiz_pass_array arrays[HIZ_MAX_ARRAYS];
    const hiz_buffer_view *workgroups; /* x, y and z on the GPU, if the pass is indirect */
    uint32_t least_workgroups;         /* of each chunk, for work that is not the objects' */
} hiz_pass;

/* For an optional array: unless its view is all zero, binds it and sets its bits of the variant. */
static inline void hiz_pass_may_use(hiz_pass *pass, uint32_t binding, hiz_pass_array array,
                                    uint32_t variant)
{
    if (array.view.element_bytes) {
        pass->arrays[binding] = array;
        pass->variant |= variant;
    }
}

/* In a hiz_pass's initialiser, gives it a kernel's struct of parameters. */
#define HIZ_PARAMETERS(variable)                                                                   \
    .parameters = &(variable).dispatch, .parameter_bytes = sizeof(variable)

hiz_status hiz_dispatch_workgroups(hiz_context *context, const hiz_pass *pass, uint32_t x,
                                   uint32_t y, uint32_t z);
/* With so many threads across and down, as thread_in_grid(workgroup_width) numbers them. */
hiz_status hiz_dispatch_grid(hiz_context *context, const hiz_pass *pass, uint32_t workgroup_width,
                             const uint32_t threads[2], uint32_t layers);
/* For a kernel whose workgroups loop over `count` objects. */
hiz_status hiz_dispatch_looping(hiz_context *context, const hiz_pass *pass, uint32_t count,
                                uint32_t workgroups);
/* Over `count` objects, in as many chunks as the driver's limits require. An indirect pass is one
 * dispatch, whatever the count. */
hiz_status hiz_dispatch_chunked(hiz_context *context, const hiz_pass *pass, uint32_t count,
                                uint32_t objects_per_workgroup);
uint32_t hiz_objects_per_chunk(const hiz_context *context, const hiz_pass *pass,
                               uint32_t objects_per_workgroup);

/* Zeroes every word of each element. Unlike a fill, this is dropped with the other dispatches. */
hiz_status hiz_dispatch_clear(hiz_context *context, hiz_buffer_view view);

#endif
