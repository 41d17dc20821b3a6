#include "lib/gpu/vulkan/spirv.h"

#include "lib/gpu/vulkan/spirv_table.h"

#include <stddef.h>

_Static_assert(HIZ_MAX_PARAMETER_BYTES == 128 * 16, "see shaders/gpu/parameters.glsl");

bool hiz_has_spirv(void)
{
    return hiz_spirv_table[0].source != NULL;
}

const hiz_spirv *hiz_find_spirv(const hiz_kernel *kernel, uint32_t variant,
                                const hiz_gpu_limits *limits)
{
    /* With subgroups, the rebuild has 256 threads. */
    bool uses_subgroups = limits->has_subgroups && limits->workgroup_size >= 256;
    uint32_t key = variant | (uses_subgroups ? HIZ_SPIRV_KEY_SUBGROUPS : 0) |
                   (limits->storage_blocks <= 4 ? HIZ_SPIRV_KEY_FOUR_BLOCKS : 0);
    for (const hiz_spirv_entry *entry = hiz_spirv_table; entry->source; entry++)
        if (entry->source == kernel->source && (key & entry->mask) == entry->bits)
            return &entry->spirv;
    return NULL;
}
