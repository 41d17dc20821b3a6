/* What a back end implements, and the commands that it is given. */
#ifndef HIZ_GPU_BACKEND_H
#define HIZ_GPU_BACKEND_H

#include "lib/gpu/gpu.h"

#include <stddef.h>

/* A back end's own pipeline starts with this. */
struct hiz_pipeline {
    hiz_pipeline *next;
    hiz_kernel kernel;
    uint32_t variant;
    bool is_ready;
};

typedef enum {
    HIZ_COMMAND_DISPATCH,
    HIZ_COMMAND_COPY,
    HIZ_COMMAND_FILL,
    HIZ_COMMAND_WRITE_TEXTURE,
    HIZ_COMMAND_COPY_DEPTH,
    HIZ_COMMAND_CLEAR_DEPTH
} hiz_command_kind;

/* Any command but a dispatch writes its first binding, and a copy reads its second. */
struct hiz_command {
    hiz_command_kind kind;
    uint32_t barrier; /* HIZ_USE_*, to issue before the command */
    uint32_t binding_count;
    hiz_binding bindings[HIZ_MAX_BINDINGS];
    union {
        struct {
            const hiz_pipeline *pipeline;
            uint32_t workgroups[3];
            uint32_t parameter_bytes;
            uint32_t parameters[HIZ_MAX_PARAMETER_BYTES / 4];
        } dispatch;
        struct {
            uint32_t rectangle[4], row_texels;
            const void *texels;
        } write;
        uint32_t copy_corner[2];
        float clear_depth;
    };
};

/* These do what their namesakes in gpu.h say. One that returns false is out of memory, and one that
 * returns a status has left a message. No other than free_lost is called once the GPU is lost. */
struct hiz_backend {
    void (*close)(hiz_gpu *gpu);
    void (*free_lost)(hiz_gpu *gpu); /* in place of `close`, frees only CPU memory; may be NULL */
    void (*end_call)(hiz_gpu *gpu, bool has_succeeded);

    hiz_status (*import_buffer)(hiz_gpu *gpu, const char *name, const hiz_array *array,
                                hiz_buffer *buffer);
    /* Sets the handle, and any mapping, of a buffer whose size and usage are given. */
    bool (*create_buffer)(hiz_gpu *gpu, hiz_buffer *buffer, const char *label);
    void (*release_buffer)(hiz_gpu *gpu, const hiz_buffer *buffer);
    bool (*write_buffer)(hiz_gpu *gpu, const hiz_buffer *buffer, uint64_t offset, uint64_t size,
                         const void *data);
    bool (*upload)(hiz_gpu *gpu, const hiz_buffer *buffer, uint64_t size, const void *data);
    hiz_status (*read_buffer)(hiz_gpu *gpu, const hiz_buffer *buffer, uint64_t offset,
                              uint64_t size, void *data);

    hiz_status (*import_depth)(hiz_gpu *gpu, const hiz_depth_source *source, hiz_host_depth *depth);
    /* Sets the handle of a texture whose description is given. */
    bool (*create_texture)(hiz_gpu *gpu, hiz_texture *texture, const char *label);
    void (*release_texture)(hiz_gpu *gpu, const hiz_texture *texture);
    hiz_depth_source (*describe_source)(const hiz_texture *texture);
    hiz_status (*bind_for_host)(hiz_gpu *gpu, const hiz_texture *texture, uint32_t texture_unit,
                                const hiz_buffer *uniforms, uint32_t uniform_binding);

    size_t pipeline_size;
    hiz_status (*start_pipeline)(hiz_gpu *gpu, hiz_pipeline *pipeline);
    hiz_status (*await_pipeline)(hiz_gpu *gpu, hiz_pipeline *pipeline);
    void (*release_pipeline)(hiz_gpu *gpu, hiz_pipeline *pipeline);

    hiz_status (*submit)(hiz_gpu *gpu, const hiz_command *commands, uint32_t count,
                         uint32_t last_barrier);

    hiz_fence (*create_fence)(hiz_gpu *gpu);
    hiz_status (*wait)(hiz_gpu *gpu, hiz_fence fence, uint64_t timeout_ns);
    void (*release_fence)(hiz_gpu *gpu, hiz_fence fence);
};

/* ---- What the files of this folder do for every back end ---- */

/* Waits until every requested pipeline can run. Those that fail leave the cache. */
hiz_status hiz_pipelines_await(hiz_gpu *gpu);
void hiz_pipelines_release(hiz_gpu *gpu);

/* Sets each command's barrier, and returns the one that must follow the last command. */
uint32_t hiz_derive_barriers(hiz_command *commands, uint32_t count);

/* Submits only the transfers from index `first` on, and leaves the earlier commands in the list. */
hiz_status hiz_gpu_submit_from(hiz_gpu *gpu, uint32_t first);

/* Allocates a back end's zeroed struct, which starts with a hiz_gpu. NULL if memory runs out. */
hiz_gpu *hiz_gpu_allocate(size_t size, const hiz_backend *backend, hiz_logger *logger);

#endif
