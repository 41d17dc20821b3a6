/* Fills the standard mipmapped texture, with as many levels to a pass as there are image units. */
#include "lib/numbers.h"
#include "lib/pyramid.h"

static uint32_t tiles_of_level(const hiz_gl_texture_shape *shape, uint32_t level)
{
    return hiz_divide_up(hiz_max(shape->width >> level, 1), MIPMAP_TILE) *
           hiz_divide_up(hiz_max(shape->height >> level, 1), MIPMAP_TILE);
}

static hiz_status fill_levels(hiz_pyramid *pyramid, const hiz_source *source, uint32_t view,
                              uint32_t first, GLbitfield readers)
{
    const hiz_gl_texture *mipmap = &pyramid->mipmap;
    uint32_t job[MIPMAP_WORDS] = {[MIPMAP_VIEW] = view,
                                  [MIPMAP_LEVEL] = first + hiz_mipmap_first_level(pyramid),
                                  [MIPMAP_IS_NEAREST] =
                                      pyramid->mipmap_extreme == HIZ_EXTREME_NEAREST};
    hiz_source_describe(source, &pyramid->conventions, job);
    hiz_pass pass = {.kernel = hiz_kernel_mipmap,
                     .variant = source->variant,
                     .job = job,
                     .job_words = MIPMAP_WORDS,
                     .readers = readers};
    hiz_pyramid_attach(pyramid, &pass);
    pass.textures[1] = &source->texture;

    uint32_t groups = 0;
    for (uint32_t i = 0; i < pyramid->context->gl.limits.images; i++) {
        if (first + i < mipmap->shape.levels) {
            groups += tiles_of_level(&mipmap->shape, first + i);
            pass.images[i] = (hiz_gl_image){mipmap->name, (GLint)(first + i), (GLint)view,
                                            GL_WRITE_ONLY, GL_R32F};
        }
        job[MIPMAP_GROUP_ENDS + i] = groups;
    }
    uint32_t rows = hiz_divide_up(groups, HIZ_MAX_GROUPS);
    return hiz_pass_run(pyramid->context, &pass, hiz_divide_up(groups, hiz_max(rows, 1)), rows, 1);
}

/* No pass reads another's levels, so they overlap, the slow and small ones first. */
hiz_status hiz_mipmap_fill(hiz_pyramid *pyramid, const hiz_source *source)
{
    const GLbitfield readers = GL_TEXTURE_FETCH_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT |
                               GL_TEXTURE_UPDATE_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT;
    uint32_t images = pyramid->context->gl.limits.images;
    for (uint32_t view = pyramid->layout.view_count; view-- > 0;)
        for (uint32_t pass = hiz_divide_up(pyramid->mipmap.shape.levels, images); pass-- > 0;)
            HIZ_TRY(fill_levels(pyramid, source, view, pass * images, view || pass ? 0 : readers));
    return HIZ_OK;
}
