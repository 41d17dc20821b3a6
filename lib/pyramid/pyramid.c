#include "lib/pyramid/pyramid.h"

#include "lib/base/numbers.h"
#include "lib/core/call.h"
#include "lib/core/descriptor.h"

#include <stdlib.h>

hiz_status hiz_check_view(const hiz_pyramid *pyramid, uint32_t view)
{
    HIZ_REQUIRE(pyramid->context, view < pyramid->layout.view_count,
                "desc.view is %u, but the pyramid's view_count is %u", view,
                pyramid->layout.view_count);
    return HIZ_OK;
}

hiz_status hiz_choose_extreme(hiz_context *context, const char *name, uint32_t held,
                              uint32_t *extreme)
{
    if (*extreme == HIZ_EXTREME_DEFAULT)
        *extreme = held & HIZ_EXTREME_FARTHEST ? HIZ_EXTREME_FARTHEST : HIZ_EXTREME_NEAREST;
    HIZ_REQUIRE(context, *extreme <= HIZ_EXTREME_NEAREST && (*extreme & held),
                "%s is %u; choose one of the extremes that the pyramid holds", name, *extreme);
    return HIZ_OK;
}

static hiz_status read_levels(hiz_context *context, const hiz_pyramid_desc *desc,
                              hiz_layout *layout)
{
    layout->is_nbuffer = desc->kind == HIZ_KIND_NBUFFER;
    uint32_t block = desc->block_size ? desc->block_size : layout->is_nbuffer ? 1 : 2;
    uint32_t square = desc->max_square;
    HIZ_REQUIRE(context, block == 1 || block == 2 || block == 4,
                "desc.block_size is %u; give 1, 2 or 4", block);
    HIZ_REQUIRE(context, !square || layout->is_nbuffer,
                "desc.max_square is for N-buffers; leave it 0 or set desc.kind");
    HIZ_REQUIRE(context, !square || (square >= block && (square & (square - 1)) == 0),
                "desc.max_square is %u; give a power of two, at least the block size", square);
    HIZ_REQUIRE(context, !square || !desc->mipmap,
                "desc.mipmap needs every level; leave desc.max_square 0");
    layout->first_level = hiz_log2_up(block);
    layout->level_limit = square ? hiz_log2_up(square) : UINT32_MAX;
    return HIZ_OK;
}

static hiz_status configure(hiz_pyramid *pyramid, const hiz_pyramid_desc *desc)
{
    hiz_context *context = pyramid->context;
    hiz_layout *layout = &pyramid->layout;
    HIZ_TRY(hiz_read_conventions(context, "conventions", desc->conventions, &pyramid->conventions));
    HIZ_TRY(hiz_check_choice(context, "desc.kind", desc->kind, 0, HIZ_KIND_NBUFFER, "HIZ_KIND_"));
    HIZ_TRY(hiz_check_choice(context, "desc.extremes", desc->extremes, 0, HIZ_EXTREME_BOTH,
                             "HIZ_EXTREME_"));
    HIZ_TRY(hiz_check_choice(context, "desc.mipmap", desc->mipmap, 0, HIZ_MIPMAP_HALF_SIZE,
                             "HIZ_MIPMAP_"));
    if (desc->view_count > HIZ_MAX_VIEWS)
        return HIZ_FAIL(context, HIZ_ERROR_LIMIT, "desc.view_count is %u, past max_views of %d",
                        desc->view_count, HIZ_MAX_VIEWS);
    layout->extremes = desc->extremes ? desc->extremes : HIZ_EXTREME_FARTHEST;
    layout->view_count = desc->view_count ? desc->view_count : 1;
    pyramid->mipmap_kind = desc->mipmap;
    pyramid->mipmap_extreme = desc->mipmap_extreme;
    HIZ_TRY(hiz_choose_extreme(context, "desc.mipmap_extreme", layout->extremes,
                               &pyramid->mipmap_extreme));
    return read_levels(context, desc, layout);
}

static hiz_status plan(hiz_context *context, hiz_layout *layout, uint32_t width, uint32_t height)
{
    const hiz_gpu_limits *limits = &context->gpu->limits;
    HIZ_REQUIRE(context, width && height, "width and height are %ux%u; both must be at least 1",
                width, height);
    if (hiz_max(width, height) > limits->texture_size)
        return HIZ_FAIL(context, HIZ_ERROR_LIMIT, "width and height are %ux%u, past max_size of %u",
                        width, height, limits->texture_size);
    layout->size[0] = width;
    layout->size[1] = height;
    if (!hiz_layout_plan(layout, limits->texture_size))
        return HIZ_FAIL(context, HIZ_ERROR_LIMIT,
                        "the levels for %ux%u do not fit one texture; use a block_size of 2", width,
                        height);
    if (layout->view_count * layout->view_layers > limits->texture_layers)
        return HIZ_FAIL(context, HIZ_ERROR_LIMIT,
                        "view_count needs %u layers, past the driver's %u; lower it or max_square",
                        layout->view_count * layout->view_layers, limits->texture_layers);
    return HIZ_OK;
}

/* Each rebuild clears a copy of the mip tail for the next, so the first needs it cleared here. */
static hiz_status clear_mip_tails(hiz_gpu *gpu, const hiz_layout *layout, const hiz_texture *keys)
{
    if (layout->is_nbuffer || layout->last_level <= HIZ_TILE_LEVEL ||
        gpu->limits.zeroes_new_textures)
        return HIZ_OK;
    uint32_t place[4];
    hiz_layout_place(layout, HIZ_TILE_LEVEL + 1, 0, place);
    uint32_t *zeros = calloc((size_t)place[2] * place[3] * keys->desc.layers, sizeof *zeros);
    if (!zeros)
        return HIZ_FAIL(gpu, HIZ_ERROR_MEMORY, "out of memory while clearing a pyramid");
    hiz_status status = HIZ_OK;
    for (uint32_t level = HIZ_TILE_LEVEL + 1; level <= layout->last_level; level++) {
        for (uint32_t copy = 0; copy < 2 && status == HIZ_OK; copy++) {
            hiz_layout_place(layout, level, copy, place);
            status = hiz_gpu_write_texture(gpu, keys, place, place[2], zeros);
        }
    }
    if (status == HIZ_OK)
        status = hiz_gpu_submit(gpu);
    free(zeros);
    return status;
}

static hiz_texture_desc describe_mipmap(const hiz_pyramid *pyramid, const hiz_layout *layout)
{
    uint32_t width = hiz_max(layout->size[0] >> hiz_mipmap_first_level(pyramid), 1);
    uint32_t height = hiz_max(layout->size[1] >> hiz_mipmap_first_level(pyramid), 1);
    return (hiz_texture_desc){.kind = layout->view_count > 1 ? HIZ_SOURCE_TEXTURE_2D_ARRAY
                                                             : HIZ_SOURCE_TEXTURE_2D,
                              .format = HIZ_FORMAT_R32F,
                              .usage = HIZ_TEXTURE_EXPORTED,
                              .width = width,
                              .height = height,
                              .layers = layout->view_count,
                              .levels = hiz_log2_up(hiz_max(width, height) + 1)};
}

static hiz_status create_textures(hiz_pyramid *pyramid, const hiz_layout *layout, hiz_texture *keys,
                                  hiz_texture *mipmap)
{
    hiz_gpu *gpu = pyramid->context->gpu;
    hiz_texture_desc desc = {.kind = HIZ_SOURCE_TEXTURE_2D_ARRAY,
                             .format = layout->is_nbuffer ? HIZ_FORMAT_RGBA32UI : HIZ_FORMAT_R32UI,
                             .width = layout->texture_size[0],
                             .height = layout->texture_size[1],
                             .layers = layout->view_count * layout->view_layers,
                             .levels = 1};
    HIZ_TRY(hiz_gpu_create_texture(gpu, desc, "hiz pyramid", keys));
    if (pyramid->mipmap_kind)
        HIZ_TRY(
            hiz_gpu_create_texture(gpu, describe_mipmap(pyramid, layout), "hiz mipmap", mipmap));
    return clear_mip_tails(gpu, layout, keys);
}

static hiz_status resize(hiz_pyramid *pyramid, uint32_t width, uint32_t height)
{
    hiz_gpu *gpu = pyramid->context->gpu;
    hiz_layout layout = pyramid->layout;
    if (pyramid->keys.handle && width == layout.size[0] && height == layout.size[1])
        return HIZ_OK;
    HIZ_TRY(plan(pyramid->context, &layout, width, height));

    hiz_texture keys = {0}, mipmap = {0};
    hiz_status status = create_textures(pyramid, &layout, &keys, &mipmap);
    hiz_gpu_release_texture(gpu, status == HIZ_OK ? &pyramid->keys : &keys);
    hiz_gpu_release_texture(gpu, status == HIZ_OK ? &pyramid->mipmap : &mipmap);
    HIZ_TRY(status);
    pyramid->layout = layout;
    pyramid->keys = keys;
    pyramid->mipmap = mipmap;
    return hiz_pyramid_submit_invalidation(pyramid);
}

/* Even an unbuilt litmap needs the direction of depth, for its infinite intervals. */
static hiz_status create_uniforms(hiz_pyramid *pyramid)
{
    hiz_gpu *gpu = pyramid->context->gpu;
    const hiz_uniform_buffer unbuilt = {
        .pyramid.depth = hiz_make_depth_uniforms(&pyramid->conventions, (hiz_depth_precision){0})};
    HIZ_TRY(hiz_gpu_reserve(gpu, &pyramid->uniforms, sizeof unbuilt, HIZ_BUFFER_PRIVATE,
                            "hiz pyramid uniforms"));
    return hiz_gpu_write_buffer(gpu, &pyramid->uniforms, 0, sizeof unbuilt, &unbuilt);
}

static hiz_status set_up_pyramid(hiz_pyramid *pyramid, const hiz_pyramid_desc *given)
{
    hiz_pyramid_desc desc;
    HIZ_TRY(HIZ_READ(pyramid->context, "desc", given, &desc));
    HIZ_TRY(configure(pyramid, &desc));
    HIZ_TRY(create_uniforms(pyramid));
    return resize(pyramid, desc.width, desc.height);
}

hiz_status hiz_pyramid_create(hiz_context *context, const hiz_pyramid_desc *desc,
                              hiz_pyramid **pyramid)
{
    HIZ_TRY(hiz_handle_allocate(context, "pyramid", sizeof **pyramid, pyramid));
    hiz_status status = hiz_end_call(context, set_up_pyramid(*pyramid, desc));
    if (status != HIZ_OK) {
        hiz_pyramid_destroy(*pyramid);
        *pyramid = NULL;
    }
    return status;
}

void hiz_pyramid_destroy(hiz_pyramid *pyramid)
{
    if (!pyramid)
        return;
    hiz_gpu *gpu = pyramid->context->gpu;
    hiz_gpu_release_texture(gpu, &pyramid->keys);
    hiz_gpu_release_texture(gpu, &pyramid->mipmap);
    hiz_gpu_release_texture(gpu, &pyramid->source_copy);
    hiz_gpu_release_buffer(gpu, &pyramid->uniforms);
    hiz_readback_destroy(pyramid->own_ring);
    hiz_handle_free(pyramid->context, pyramid);
}

hiz_status hiz_pyramid_resize(hiz_pyramid *pyramid, uint32_t width, uint32_t height)
{
    return HIZ_CALL(pyramid, pyramid->context, resize(pyramid, width, height));
}

/* This uses a fill, because conditional rendering could drop a dispatch. */
hiz_status hiz_pyramid_submit_invalidation(hiz_pyramid *pyramid)
{
    hiz_gpu *gpu = pyramid->context->gpu;
    pyramid->is_built = false;
    hiz_gpu_discard(gpu);
    HIZ_TRY(hiz_gpu_fill(gpu, &pyramid->uniforms, offsetof(hiz_pyramid_uniforms, built_views),
                         HIZ_WORD));
    return hiz_gpu_submit(gpu);
}

hiz_status hiz_pyramid_invalidate(hiz_pyramid *pyramid)
{
    return HIZ_CALL(pyramid, pyramid->context, hiz_pyramid_submit_invalidation(pyramid));
}

static hiz_status get_info(hiz_pyramid *pyramid, hiz_pyramid_info *out)
{
    HIZ_TRY(HIZ_CHECK_SIZE(pyramid->context, "info", out));
    const hiz_layout *layout = &pyramid->layout;
    hiz_pyramid_info info = {
        .kind = layout->is_nbuffer ? HIZ_KIND_NBUFFER : HIZ_KIND_HIZ,
        .memory_bytes = pyramid->uniforms.size + hiz_texture_bytes(&pyramid->keys) +
                        hiz_texture_bytes(&pyramid->mipmap) +
                        hiz_texture_bytes(&pyramid->source_copy),
        .width = layout->size[0],
        .height = layout->size[1],
        .extremes = layout->extremes,
        .view_count = layout->view_count,
        .first_level = layout->first_level,
        .last_level = layout->last_level,
        .mipmap_texture = pyramid->context->gpu->limits.is_vulkan ? 0 : pyramid->mipmap.handle,
        .mipmap_levels = pyramid->mipmap.desc.levels};
    hiz_write_output(out, &info, sizeof info);
    return HIZ_OK;
}

hiz_status hiz_pyramid_get_info(hiz_pyramid *pyramid, hiz_pyramid_info *info)
{
    return HIZ_CALL(pyramid, pyramid->context, get_info(pyramid, info));
}
