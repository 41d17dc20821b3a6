/* Builds an N-buffer's levels from its finest, two to a pass. */
#include "lib/numbers.h"
#include "lib/pyramid.h"

/* Threads along an axis, when each takes `each` texels that lie `spacing` apart. */
static uint32_t lattice_threads(uint32_t texels, uint32_t spacing, uint32_t each)
{
    return texels / (spacing * each) * spacing + hiz_min(texels % (spacing * each), spacing);
}

hiz_status hiz_nbuffer_build(hiz_pyramid *pyramid)
{
    const hiz_layout *layout = &pyramid->layout;
    const uint32_t levels = layout->extreme_layers, *size = layout->texture_size;
    for (uint32_t step = 0; step + 1 < levels; step += 2) {
        uint32_t spacing = hiz_divide_up(1U << step, 2);
        uint32_t job[NBUFFER_WORDS] = {[NBUFFER_BUILT_VIEWS] =
                                           step + 3 >= levels ? layout->view_count : 0,
                                       [NBUFFER_STEP] = step,
                                       [NBUFFER_LEVELS] = levels,
                                       [NBUFFER_SIZE] = size[0],
                                       [NBUFFER_SIZE + 1] = size[1]};
        hiz_pass pass = hiz_building_pass(pyramid, hiz_kernel_nbuffer, job, NBUFFER_WORDS);
        pass.variant =
            (step == 0 ? NBUFFER_IS_FIRST : 0) | (step + 2 == levels ? NBUFFER_IS_SINGLE : 0);
        pass.textures[0] = &pyramid->keys;
        uint32_t threads[] = {lattice_threads(size[0], spacing, NBUFFER_ACROSS(pass.variant)),
                              lattice_threads(size[1], spacing, NBUFFER_DOWN(pass.variant))};
        HIZ_TRY(hiz_pass_run_grid(pyramid->context, &pass, NBUFFER_GROUP_WIDTH, threads,
                                  pyramid->keys.shape.layers / levels));
    }
    return HIZ_OK;
}
