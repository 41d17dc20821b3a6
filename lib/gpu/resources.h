/* Buffers and textures, and the ways in which a command can use them. */
#ifndef HIZ_GPU_RESOURCES_H
#define HIZ_GPU_RESOURCES_H

#include <stdbool.h>
#include <stdint.h>

/* The back end's name for a resource; 0 for none. */
typedef uint64_t hiz_gpu_handle;

typedef enum {
    HIZ_BUFFER_PRIVATE,  /* kernels write and read it */
    HIZ_BUFFER_STATIC,   /* the CPU writes it once */
    HIZ_BUFFER_UPLOAD,   /* the CPU writes it for each call */
    HIZ_BUFFER_READBACK, /* the CPU reads it */
    HIZ_BUFFER_MAPPED,   /* the CPU writes and reads it, but only while no submitted work uses it */
    HIZ_BUFFER_IMPORTED  /* the host owns it, and may use it in any way */
} hiz_buffer_usage;

typedef struct {
    hiz_gpu_handle handle;
    uint64_t size;
    hiz_buffer_usage usage;
    void *mapping; /* the back end's, if it keeps one */
} hiz_buffer;

typedef enum {
    HIZ_FORMAT_R32F,
    HIZ_FORMAT_R32UI,
    HIZ_FORMAT_RGBA32UI,
    HIZ_FORMAT_D16,
    HIZ_FORMAT_D24,
    HIZ_FORMAT_D24S8,
    HIZ_FORMAT_D32,
    HIZ_FORMAT_D32F,
    HIZ_FORMAT_D32FS8
} hiz_format;

typedef enum {
    HIZ_TEXTURE_PRIVATE,  /* kernels and hiz.glsl use it */
    HIZ_TEXTURE_EXPORTED, /* the host may read it in any way */
    HIZ_TEXTURE_IMPORTED  /* the host owns it */
} hiz_texture_usage;

typedef struct {
    uint32_t kind; /* HIZ_SOURCE_*; renderbuffers and framebuffers can only be copied from */
    hiz_format format;
    hiz_texture_usage usage;
    uint32_t width, height, layers, levels;
    uint32_t samples; /* 0 unless it is multisampled */
} hiz_texture_desc;

typedef struct {
    hiz_gpu_handle handle;
    hiz_texture_desc desc;
    uint32_t layout; /* of an imported one, where the API has layouts */
} hiz_texture;

/* A barrier is a set of these: the uses that must wait for earlier work. */
typedef enum {
    HIZ_USE_STORAGE = 1 << 0,
    HIZ_USE_UNIFORM = 1 << 1,
    HIZ_USE_BUFFER_TRANSFER = 1 << 2,
    HIZ_USE_HOST_BUFFER = 1 << 3, /* anything else that a host can do with a buffer */
    HIZ_USE_SAMPLED = 1 << 4,
    HIZ_USE_IMAGE = 1 << 5,
    HIZ_USE_TEXTURE_TRANSFER = 1 << 6, /* or attaching it to a framebuffer */
    HIZ_USE_INDIRECT = 1 << 7          /* the three words that size a dispatch */
} hiz_use;

/* A writer may also read. */
typedef enum { HIZ_READS = 1, HIZ_WRITES } hiz_access;

enum { HIZ_ALL_LAYERS = -1 };

/* One resource of a command. A storage binding with no buffer is one that the kernel declares and
 * will not touch. */
typedef struct {
    hiz_use use;
    hiz_access access;
    uint32_t slot; /* in a kernel; each use numbers its own */
    union {
        struct {
            hiz_buffer buffer;
            uint64_t offset, size;
        };
        struct {
            hiz_texture texture;
            int32_t level, layer; /* of an image */
        };
    };
} hiz_binding;

#endif
