#include "lib/pyramid/source.h"

#include "lib/core/descriptor.h"

#include <math.h>
#include <string.h>

static const uint32_t variants[] = {
    [HIZ_SOURCE_TEXTURE_2D_ARRAY] = SOURCE_IS_ARRAY,
    [HIZ_SOURCE_TEXTURE_2D_MULTISAMPLE] = SOURCE_IS_MULTISAMPLED,
    [HIZ_SOURCE_TEXTURE_2D_MULTISAMPLE_ARRAY] = SOURCE_IS_MULTISAMPLED | SOURCE_IS_ARRAY,
    [HIZ_SOURCE_TEXTURE_CUBE_MAP] = SOURCE_IS_CUBE,
    [HIZ_SOURCE_TEXTURE_CUBE_MAP_ARRAY] = SOURCE_IS_CUBE | SOURCE_IS_ARRAY};

static uint32_t source_variant(const hiz_texture_desc *texture)
{
    return variants[texture->kind] | texture->samples << SOURCE_SAMPLES_SHIFT;
}

static hiz_status read_desc(hiz_context *context, const hiz_depth_source *given,
                            hiz_depth_source *desc)
{
    HIZ_TRY(HIZ_READ(context, "source", given, desc));
    HIZ_TRY(
        hiz_check_choice(context, "source.kind", desc->kind, 0, HIZ_SOURCE_MEMORY, "HIZ_SOURCE_"));
    desc->kind = desc->kind ? desc->kind : HIZ_SOURCE_TEXTURE_2D;
    uint32_t bits = desc->depth_bits;
    HIZ_REQUIRE(context, bits == 0 || bits == 11 || bits == 16 || bits == 24 || bits == 32,
                "source.depth_bits is %u; give 11, 16, 24, 32, or 0 to follow the format", bits);
    bool is_memory = desc->kind == HIZ_SOURCE_MEMORY;
    HIZ_REQUIRE(context, desc->memory || !is_memory, "source.memory is NULL; point it at floats");
    HIZ_REQUIRE(context, !desc->memory || is_memory,
                "source.memory is set, so source.kind should be HIZ_SOURCE_MEMORY");
    HIZ_REQUIRE(context, !desc->vulkan_view || (context->gpu->limits.is_vulkan && !is_memory),
                "source.vulkan_view is set, which needs a Vulkan context and a texture's kind");
    return HIZ_OK;
}

static hiz_status settle_viewport(hiz_context *context, const hiz_texture_desc *depth,
                                  const uint32_t *size, uint32_t viewport[4])
{
    uint64_t limit = context->gpu->limits.texture_size;
    uint64_t width = depth->width ? depth->width : limit;
    uint64_t height = depth->height ? depth->height : limit;
    if ((viewport[0] | viewport[1] | viewport[2] | viewport[3]) == 0) {
        viewport[2] = depth->width || !size ? depth->width : size[0];
        viewport[3] = depth->height || !size ? depth->height : size[1];
    }
    HIZ_REQUIRE(context, viewport[2] && viewport[3],
                "source.viewport is empty; give its width and height");
    HIZ_REQUIRE(context,
                (uint64_t)viewport[0] + viewport[2] <= width &&
                    (uint64_t)viewport[1] + viewport[3] <= height,
                "source.viewport (%u, %u, %u, %u) reaches past %ux%u pixels", viewport[0],
                viewport[1], viewport[2], viewport[3], (uint32_t)width, (uint32_t)height);
    HIZ_REQUIRE(context, !size || (viewport[2] == size[0] && viewport[3] == size[1]),
                "source.viewport is %ux%u (by default the whole source), but the pyramid is %ux%u; "
                "set the viewport or call hiz_pyramid_resize",
                viewport[2], viewport[3], size[0], size[1]);
    return HIZ_OK;
}

/* Makes `copy` a texture of the viewport's size, which then takes the source's place. */
static hiz_status prepare_copy(hiz_context *context, hiz_texture_desc desc, hiz_texture *copy,
                               hiz_source *source)
{
    desc.width = source->viewport[2];
    desc.height = source->viewport[3];
    desc.levels = 1;
    if (memcmp(&desc, &copy->desc, sizeof desc) != 0) {
        hiz_gpu_release_texture(context->gpu, copy);
        HIZ_TRY(hiz_gpu_create_texture(context->gpu, desc, "hiz depth copy", copy));
    }
    source->texture = *copy;
    source->variant = source_variant(&desc);
    source->viewport[0] = source->viewport[1] = source->layer = 0;
    return HIZ_OK;
}

static hiz_status append_upload(hiz_context *context, const hiz_depth_source *desc,
                                uint32_t view_count, hiz_texture *copy, hiz_source *source)
{
    const uint32_t *viewport = desc->viewport;
    uint32_t row_bytes = desc->row_bytes ? desc->row_bytes : 4 * viewport[2];
    HIZ_REQUIRE(context,
                row_bytes % 4 == 0 && row_bytes / 4 >= viewport[0] + viewport[2] &&
                    row_bytes <= INT32_MAX,
                "source.row_bytes is %u; it must be a multiple of 4 that holds %u floats",
                desc->row_bytes, viewport[0] + viewport[2]);
    HIZ_REQUIRE(context, desc->layer == 0, "source.layer is %u, but memory has no layers to skip",
                desc->layer);
    HIZ_REQUIRE(context, view_count == 1 || viewport[1] == 0,
                "source.viewport starts at row %u, but several views in memory must start at 0",
                viewport[1]);
    hiz_texture_desc copy_desc = {view_count > 1 ? HIZ_SOURCE_TEXTURE_2D_ARRAY
                                                 : HIZ_SOURCE_TEXTURE_2D,
                                  HIZ_FORMAT_R32F, .layers = view_count};
    HIZ_TRY(prepare_copy(context, copy_desc, copy, source));
    return hiz_gpu_write_texture(context->gpu, copy, source->viewport, row_bytes / 4,
                                 desc->memory + (size_t)viewport[1] * (row_bytes / 4) +
                                     viewport[0]);
}

static hiz_status append_copy(hiz_context *context, const hiz_depth_source *desc,
                              const hiz_texture *from, hiz_texture *copy, hiz_source *source)
{
    uint32_t samples = from->desc.samples;
    hiz_texture_desc copy_desc = {samples ? HIZ_SOURCE_TEXTURE_2D_MULTISAMPLE
                                          : HIZ_SOURCE_TEXTURE_2D,
                                  from->desc.format, .layers = 1, .samples = samples};
    HIZ_TRY(prepare_copy(context, copy_desc, copy, source));
    return hiz_gpu_copy_depth(context->gpu, from, desc->viewport, copy);
}

static double depth_step(const hiz_depth_source *desc, const hiz_host_depth *depth)
{
    double own = depth->is_float ? 0 : 1 / (ldexp(1, (int)depth->depth_bits) - 1);
    bool states_fixed_point = desc->depth_bits > 0 && desc->depth_bits < 32;
    return fmax(own, states_fixed_point ? 1 / (ldexp(1, (int)desc->depth_bits) - 1) : 0);
}

hiz_status hiz_source_open(hiz_context *context, const hiz_depth_source *given,
                           const uint32_t *size, uint32_t view_count, hiz_texture *copy,
                           hiz_source *source)
{
    hiz_depth_source desc;
    HIZ_TRY(read_desc(context, given, &desc));
    hiz_host_depth depth = {.is_float = true};
    const hiz_texture_desc *found = &depth.texture.desc;
    if (desc.kind != HIZ_SOURCE_MEMORY)
        HIZ_TRY(hiz_gpu_import_depth(context->gpu, &desc, &depth));
    HIZ_TRY(settle_viewport(context, found, size, desc.viewport));
    *source = (hiz_source){.texture = depth.texture,
                           .layer = desc.layer,
                           .precision = {depth_step(&desc, &depth), found->samples > 0,
                                         depth.depth_bits || desc.depth_bits}};
    memcpy(source->viewport, desc.viewport, sizeof desc.viewport);
    if (desc.kind == HIZ_SOURCE_MEMORY)
        return append_upload(context, &desc, view_count, copy, source);

    HIZ_REQUIRE(context, (uint64_t)desc.layer + view_count <= found->layers,
                "source.layer is %u and view_count is %u, but the source has only %u layers",
                desc.layer, view_count, found->layers);
    if (desc.kind >= HIZ_SOURCE_RENDERBUFFER)
        return append_copy(context, &desc, &depth.texture, copy, source);
    source->variant = source_variant(found);
    return HIZ_OK;
}

hiz_source_parameters hiz_make_source_parameters(const hiz_source *source,
                                                 const hiz_conventions *conventions)
{
    const hiz_texture_desc *texture = &source->texture.desc;
    const uint32_t *viewport = source->viewport;
    float ceiling = hiz_depth_ceiling(conventions, source->precision);
    return (hiz_source_parameters){.corner = {viewport[0], viewport[1]},
                                   .size = {viewport[2], viewport[3]},
                                   .texel_size = {1.0 / texture->width, 1.0 / texture->height},
                                   .layer = source->layer,
                                   .samples = texture->samples,
                                   .far_depth =
                                       conventions->depth == HIZ_DEPTH_STANDARD ? ceiling : 0,
                                   .ceiling = ceiling};
}
