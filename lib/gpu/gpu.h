/* The library's one interface to a GPU. It knows buffers, textures and kernels, and nothing of
 * culling or of any graphics API.
 *
 * A public call first allocates, and appends commands to a list. That changes no result, so the
 * call may still fail, and a warm-up ends there. Then it submits the list. */
#ifndef HIZ_GPU_H
#define HIZ_GPU_H

#include "lib/base/errors.h"
#include "lib/gpu/resources.h"

typedef struct {
    uint32_t api_version; /* of OpenGL: 43 for 4.3 */
    bool is_es, is_vulkan;
    bool can_wait; /* for work that has only just been submitted */
    bool zeroes_new_textures;
    bool is_software; /* llvmpipe, through whichever API */
    bool has_subgroups, has_image_atomics;
    bool has_cube_arrays, has_multisample_arrays, copies_multisampled_depth;
    bool has_base_instance; /* in indirect draws */
    uint32_t texture_size, texture_layers;
    uint32_t clearable_depth_formats; /* a bit for each hiz_format */
    uint32_t subpixel_bits;           /* to which the rasteriser snaps vertices */
    uint32_t workgroup_size, images, storage_blocks;
    uint32_t storage_alignment;
    uint64_t storage_bytes;
} hiz_gpu_limits;

typedef struct hiz_backend hiz_backend;
typedef struct hiz_pipeline hiz_pipeline;
typedef struct hiz_command hiz_command;
typedef uint64_t hiz_fence; /* 0 for none */

/* Each back end has a function that opens one. */
typedef struct {
    const hiz_backend *backend;
    hiz_logger *logger;
    hiz_gpu_limits limits;
    bool is_lost;         /* from then on, releasing and closing free only CPU memory */
    bool has_lost_device; /* calls fail, but resources are still released */
    bool is_compiling;
    hiz_pipeline *pipelines;
    hiz_command *commands;
    uint32_t command_count, command_capacity;
} hiz_gpu;

void hiz_gpu_close(hiz_gpu *gpu);

/* Ends every public call: drops what was not submitted, waits for the compiler, and puts the
 * host's state back. */
hiz_status hiz_gpu_end_call(hiz_gpu *gpu, bool has_succeeded);

/* A call that will wait asks this before it submits anything. `alternative` is advice for the host.
 */
hiz_status hiz_gpu_require_waiting(hiz_gpu *gpu, const char *alternative);

/* ---- Buffers. A release is safe while submitted work still uses the resource. ---------------- */

/* `name` is how messages refer to the array. */
hiz_status hiz_gpu_import_buffer(hiz_gpu *gpu, const char *name, const hiz_array *array,
                                 hiz_buffer *buffer);
/* Makes a buffer hold at least `size` bytes. If it has to grow, its contents are lost. */
hiz_status hiz_gpu_reserve(hiz_gpu *gpu, hiz_buffer *buffer, uint64_t size, hiz_buffer_usage usage,
                           const char *label);
/* The same for a private buffer that keeps its contents. New bytes are zero. */
hiz_status hiz_gpu_grow(hiz_gpu *gpu, hiz_buffer *buffer, uint64_t size, const char *label);
void hiz_gpu_release_buffer(hiz_gpu *gpu, hiz_buffer *buffer);

/* Sets bytes of a buffer that no unfinished command uses. */
hiz_status hiz_gpu_write_buffer(hiz_gpu *gpu, const hiz_buffer *buffer, uint64_t offset,
                                uint64_t size, const void *data);
/* Reserves an upload buffer of whole vectors and replaces its contents. Submitted work keeps the
 * old ones. */
hiz_status hiz_gpu_upload(hiz_gpu *gpu, hiz_buffer *buffer, uint64_t size, const void *data);
/* Waits for the submitted work that writes a read-back buffer. For a mapped one, wait on a fence
 * first. */
hiz_status hiz_gpu_read_buffer(hiz_gpu *gpu, const hiz_buffer *buffer, uint64_t offset,
                               uint64_t size, void *data);

/* ---- Textures -------------------------------------------------------------------------------- */

typedef struct {
    hiz_texture texture; /* its width and height are 0 where the API cannot tell them */
    uint32_t depth_bits; /* 0 for R32F */
    bool is_float;
} hiz_host_depth;

/* For any kind of source but memory. */
hiz_status hiz_gpu_import_depth(hiz_gpu *gpu, const hiz_depth_source *source,
                                hiz_host_depth *depth);
hiz_status hiz_gpu_create_texture(hiz_gpu *gpu, hiz_texture_desc desc, const char *label,
                                  hiz_texture *texture);
void hiz_gpu_release_texture(hiz_gpu *gpu, hiz_texture *texture);
/* The source that a host would give for one of the library's own 2D textures. */
hiz_depth_source hiz_gpu_describe_source(hiz_gpu *gpu, const hiz_texture *texture);
uint64_t hiz_texture_bytes(const hiz_texture *texture);

/* Leaves an array texture and a uniform buffer bound for the host's shaders. */
hiz_status hiz_gpu_bind_for_host(hiz_gpu *gpu, const hiz_texture *texture, uint32_t texture_unit,
                                 const hiz_buffer *uniforms, uint32_t uniform_binding);

/* ---- Pipelines ------------------------------------------------------------------------------- */

typedef struct {
    const char *label, *source;
} hiz_kernel;

/* Defines <name>_kernel, for the shader <name>.comp. */
#define HIZ_KERNEL(name)                                                                           \
    extern const char hiz_shader_##name##_comp[];                                                  \
    static const hiz_kernel name##_kernel = {"hiz " #name, hiz_shader_##name##_comp}

/* Finds a kernel's variant, or starts to compile it. Several may then compile side by side. */
hiz_status hiz_gpu_request_pipeline(hiz_gpu *gpu, const hiz_kernel *kernel, uint32_t variant,
                                    const hiz_pipeline **pipeline);

/* ---- Commands. The host may have the driver drop dispatches, but no other command. ----------- */

enum { HIZ_MAX_BINDINGS = 16, HIZ_MAX_PARAMETER_BYTES = 2048, HIZ_MAX_WORKGROUPS = 65535 };

typedef struct {
    const hiz_pipeline *pipeline;
    uint32_t workgroups[3]; /* unless the last binding is HIZ_USE_INDIRECT */
    const void *parameters;
    uint32_t parameter_bytes;
    const hiz_binding *bindings;
    uint32_t binding_count;
} hiz_dispatch;

hiz_status hiz_gpu_dispatch(hiz_gpu *gpu, const hiz_dispatch *dispatch);
/* Copies `size` bytes to the start of `to`. */
hiz_status hiz_gpu_copy(hiz_gpu *gpu, const hiz_buffer *from, uint64_t offset, uint64_t size,
                        const hiz_buffer *to);
/* Fills with zeros. This cannot fail as the first command of a list. If the host throws a recording
 * away, its fills are run again later, between two calls. */
hiz_status hiz_gpu_fill(hiz_gpu *gpu, const hiz_buffer *buffer, uint64_t offset, uint64_t size);
/* Writes x, y, width and height of every layer of an R32F or R32UI texture. `texels` must last
 * until the list is submitted. */
hiz_status hiz_gpu_write_texture(hiz_gpu *gpu, const hiz_texture *texture,
                                 const uint32_t rectangle[4], uint32_t row_texels,
                                 const void *texels);
/* Fills `to` from the pixels of a renderbuffer or a framebuffer that start at `corner`. */
hiz_status hiz_gpu_copy_depth(hiz_gpu *gpu, const hiz_texture *from, const uint32_t corner[2],
                              const hiz_texture *to);
hiz_status hiz_gpu_clear_depth(hiz_gpu *gpu, const hiz_texture *texture, float depth);

/* Runs the list, with the barriers that follow from its commands' bindings, and empties it. If
 * this fails, no dispatch has run, and the list must not be submitted again. */
hiz_status hiz_gpu_submit(hiz_gpu *gpu);
void hiz_gpu_discard(hiz_gpu *gpu);

/* ---- Fences ---------------------------------------------------------------------------------- */

/* Marks the end of the work that has been submitted. 0 if memory runs out. */
hiz_fence hiz_gpu_create_fence(hiz_gpu *gpu);
/* HIZ_PENDING if the time runs out. A timeout of 0 polls. */
hiz_status hiz_gpu_wait(hiz_gpu *gpu, hiz_fence fence, uint64_t timeout_ns);
void hiz_gpu_release_fence(hiz_gpu *gpu, hiz_fence *fence);

#endif
