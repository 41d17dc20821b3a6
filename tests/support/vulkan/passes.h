/* Dispatches and draws with the host's own shaders, which the build compiles from this folder. */
#ifndef TESTS_SUPPORT_VULKAN_PASSES_H
#define TESTS_SUPPORT_VULKAN_PASSES_H

#include "tests/support/vulkan/resources.h"

/* It is empty in a build without glslang. */
typedef struct {
    size_t bytes;
    const uint32_t *words;
} spirv_module;

extern const spirv_module spirv_answers_comp, spirv_answers_vert, spirv_answers_frag,
    spirv_stale_answers_comp, spirv_mipmap_comp, spirv_positions_vert, spirv_color_samples_frag,
    spirv_depth_samples_frag;

enum { PUSH_CONSTANT_BYTES = 128 };

/* A shader may use two storage buffers, at bindings 0 and 1 of set 0, and the two bindings of
 * hiz.glsl, at 0 and 1 of set 1. */
typedef struct {
    const spirv_module *compute, *vertex, *fragment;
    uint32_t specialization[2];
    bool draws_points; /* or else a strip of triangles */
} host_program;

typedef struct {
    host_program program;
    VkBuffer input, output;           /* the second is optional */
    const hiz_vulkan_bindings *bound; /* optional */
    uint32_t push_constants[PUSH_CONSTANT_BYTES / 4];
} host_pass;

void record_dispatch(VkCommandBuffer commands, const host_pass *pass, uint32_t workgroups);

/* Clears that layer to a depth of 1, and draws without a depth test. The image is left as an
 * attachment. Without a viewport, all of it is drawn to. */
typedef struct {
    uint32_t layer, vertices, instances;
    const VkViewport *viewport;
} host_draw;

void record_draw(VkCommandBuffer commands, const host_pass *pass, vulkan_image *target,
                 host_draw draw);

/* Pipelines are slow to compile, so they are used again until this is called. */
void destroy_host_pipelines(void);

#endif
