/* The table of modules, which the build generates from build-aux/modules.txt. */
#ifndef HIZ_SPIRV_TABLE_H
#define HIZ_SPIRV_TABLE_H

#include "lib/gpu/vulkan/spirv.h"

/* A key is a variant, with these bits for the device's limits. */
#define HIZ_SPIRV_KEY_SUBGROUPS (1 << 29)
#define HIZ_SPIRV_KEY_FOUR_BLOCKS (1 << 30)

typedef struct {
    const char *source;  /* as in hiz_kernel */
    uint32_t mask, bits; /* the module serves the keys that have these bits under the mask */
    hiz_spirv spirv;
} hiz_spirv_entry;

/* It ends with an entry of zeros. */
extern const hiz_spirv_entry hiz_spirv_table[];

#endif
