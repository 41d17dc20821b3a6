/* Builds an N-buffer's levels from its finest, two to a pass. */
#include "lib/pyramid/build.h"

#include "lib/base/numbers.h"

HIZ_KERNEL(nbuffer);

/* The threads along an axis, when each takes `patch` texels that lie `spacing` apart. */
static uint32_t lattice_threads(uint32_t texels, uint32_t spacing, uint32_t patch)
{
    return texels / (spacing * patch) * spacing + hiz_min(texels % (spacing * patch), spacing);
}

hiz_status hiz_nbuffer_append(const hiz_pyramid *pyramid)
{
    const hiz_layout *layout = &pyramid->layout;
    const uint32_t levels = layout->extreme_layers, *size = layout->texture_size;
    for (uint32_t level = 0; level + 1 < levels; level += 2) {
        bool is_last = level + 3 >= levels;
        hiz_nbuffer_parameters parameters = {.size = {size[0], size[1]},
                                             .read_level = level,
                                             .level_count = levels,
                                             .built_views = is_last ? layout->view_count : 0};
        uint32_t variant =
            (level == 0 ? NBUFFER_IS_FIRST : 0) | (level + 2 == levels ? NBUFFER_IS_SINGLE : 0);
        hiz_pass pass = {&nbuffer_kernel, variant, HIZ_PARAMETERS(parameters),
                         .textures = {&pyramid->keys}};
        hiz_pass_writes_pyramid(&pass, pyramid);
        uint32_t spacing = hiz_divide_up(1U << level, 2);
        uint32_t threads[] = {lattice_threads(size[0], spacing, NBUFFER_PATCH_WIDTH(variant)),
                              lattice_threads(size[1], spacing, NBUFFER_PATCH_HEIGHT(variant))};
        HIZ_TRY(hiz_dispatch_grid(pyramid->context, &pass, NBUFFER_WORKGROUP_WIDTH, threads,
                                  pyramid->keys.desc.layers / levels));
    }
    return HIZ_OK;
}
