/* Fills the host's mipmap, with as many levels to a pass as there are image units. */
#include "lib/pyramid/build.h"

#include "lib/base/numbers.h"

HIZ_KERNEL(mipmap);

static uint32_t tiles_of_level(const hiz_texture_desc *desc, uint32_t level)
{
    return hiz_divide_up(hiz_max(desc->width >> level, 1), MIPMAP_TILE) *
           hiz_divide_up(hiz_max(desc->height >> level, 1), MIPMAP_TILE);
}

static hiz_status append_mip_levels(const hiz_pyramid *pyramid, const hiz_source *source,
                                    uint32_t view, uint32_t first)
{
    const hiz_texture *mipmap = &pyramid->mipmap;
    hiz_mipmap_parameters parameters = {
        .source = hiz_make_source_parameters(source, &pyramid->conventions),
        .view = view,
        .level = first + hiz_mipmap_first_level(pyramid),
        .is_nearest = pyramid->mipmap_extreme == HIZ_EXTREME_NEAREST};
    hiz_pass pass = {&mipmap_kernel, source->variant, HIZ_PARAMETERS(parameters),
                     .uniforms = &pyramid->uniforms,
                     .textures = {&source->texture, &pyramid->keys}};

    uint32_t tiles = 0;
    for (uint32_t i = 0; i < pyramid->context->gpu->limits.images; i++) {
        if (first + i < mipmap->desc.levels) {
            tiles += tiles_of_level(&mipmap->desc, first + i);
            pass.images[i] = (hiz_pass_image){mipmap, first + i, view};
        }
        parameters.workgroup_ends[i / 4][i % 4] = tiles;
    }
    uint32_t rows = hiz_max(hiz_divide_up(tiles, HIZ_MAX_WORKGROUPS), 1);
    return hiz_dispatch_workgroups(pyramid->context, &pass, hiz_divide_up(tiles, rows), rows, 1);
}

/* No pass reads another's levels, so the GPU can overlap them. The coarse levels go first, because
 * their few workgroups take long. */
hiz_status hiz_mipmap_append(const hiz_pyramid *pyramid, const hiz_source *source)
{
    uint32_t images = pyramid->context->gpu->limits.images;
    for (uint32_t view = 0; view < pyramid->layout.view_count; view++)
        for (uint32_t pass = hiz_divide_up(pyramid->mipmap.desc.levels, images); pass-- > 0;)
            HIZ_TRY(append_mip_levels(pyramid, source, view, pass * images));
    return HIZ_OK;
}
