/* The kernels as SPIR-V 1.3, which the build compiles and embeds. */
#ifndef HIZ_SPIRV_H
#define HIZ_SPIRV_H

#include "lib/gpu/gpu.h"

typedef struct {
    const uint8_t *packed;
    uint32_t word_count;
    uint32_t bindings; /* bit b: the module declares binding b of set 0 */
} hiz_spirv;

/* Each binding holds one descriptor. build-aux/compile-spirv.sh moves the kernels' slots here. */
enum {
    HIZ_SPIRV_STORAGE = 0, /* + slot, to 8 */
    HIZ_SPIRV_UNIFORMS = 9,
    HIZ_SPIRV_PARAMETERS = 10,
    HIZ_SPIRV_TEXTURES = 11, /* + slot, to 1 */
    HIZ_SPIRV_IMAGES = 13    /* + slot, to 3 */
};

/* The specialisation constants, of 32 bits each. Every pipeline must set both. */
enum { HIZ_SPIRV_VARIANT_ID = 0, HIZ_SPIRV_WORKGROUP_SIZE_ID = 1 };

/* False if the library was built without glslang. */
bool hiz_has_spirv(void);

/* NULL if there is no such module. The limits must have 4 images, and any number of storage blocks
 * but 5. */
const hiz_spirv *hiz_find_spirv(const hiz_kernel *kernel, uint32_t variant,
                                const hiz_gpu_limits *limits);

/* Writes word_count words. */
void hiz_unpack_spirv(const hiz_spirv *spirv, uint32_t *words);

#endif
