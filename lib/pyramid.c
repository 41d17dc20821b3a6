/* A pyramid's life: its storage, from creation to destruction. */
#include "lib/pyramid.h"

#include "lib/descriptor.h"
#include "lib/numbers.h"

#include <stdlib.h>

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
    const hiz_gl_limits *limits = &context->gl.limits;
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

/* The first rebuild merges into a summit that no rebuild has cleared for it. */
static hiz_status clear_summits(hiz_context *context, const hiz_layout *layout,
                                const hiz_gl_texture *keys)
{
    if (layout->is_nbuffer || layout->last_level <= HIZ_TILE_LEVEL)
        return HIZ_OK;
    uint32_t place[4];
    hiz_layout_place(layout, HIZ_TILE_LEVEL + 1, 0, place);
    uint32_t *zeros = calloc((size_t)place[2] * place[3] * keys->shape.layers, sizeof *zeros);
    if (!zeros)
        return HIZ_FAIL(context, HIZ_ERROR_MEMORY, "out of memory while clearing a pyramid");
    for (uint32_t level = HIZ_TILE_LEVEL + 1; level <= layout->last_level; level++) {
        for (uint32_t summit = 0; summit < 2; summit++) {
            hiz_layout_place(layout, level, summit, place);
            hiz_gl_texture_write(&context->gl, keys, place, place[2], zeros);
        }
    }
    free(zeros);
    return HIZ_OK;
}

static hiz_gl_texture_shape mipmap_shape(const hiz_pyramid *pyramid, const hiz_layout *layout)
{
    uint32_t width = hiz_max(layout->size[0] >> hiz_mipmap_first_level(pyramid), 1);
    uint32_t height = hiz_max(layout->size[1] >> hiz_mipmap_first_level(pyramid), 1);
    return (hiz_gl_texture_shape){.target =
                                      layout->view_count > 1 ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D,
                                  .format = GL_R32F,
                                  .width = width,
                                  .height = height,
                                  .layers = layout->view_count,
                                  .levels = hiz_log2_up(hiz_max(width, height) + 1)};
}

static hiz_status create_textures(hiz_pyramid *pyramid, const hiz_layout *layout,
                                  hiz_gl_texture *keys, hiz_gl_texture *mipmap)
{
    hiz_context *context = pyramid->context;
    hiz_gl_texture_shape shape = {.target = GL_TEXTURE_2D_ARRAY,
                                  .format = layout->is_nbuffer ? GL_RGBA32UI : GL_R32UI,
                                  .width = layout->texture_size[0],
                                  .height = layout->texture_size[1],
                                  .layers = layout->view_count * layout->view_layers,
                                  .levels = 1};
    HIZ_TRY(hiz_create_texture(context, shape, "hiz pyramid", keys));
    if (pyramid->mipmap_kind)
        HIZ_TRY(hiz_create_texture(context, mipmap_shape(pyramid, layout), "hiz mipmap", mipmap));
    return clear_summits(context, layout, keys);
}

static void swap_textures(hiz_gl_texture *a, hiz_gl_texture *b)
{
    hiz_gl_texture first = *a;
    *a = *b;
    *b = first;
}

static hiz_status resize(hiz_pyramid *pyramid, uint32_t width, uint32_t height)
{
    hiz_gl *gl = &pyramid->context->gl;
    hiz_layout layout = pyramid->layout;
    if (pyramid->keys.name && width == layout.size[0] && height == layout.size[1])
        return HIZ_OK;
    HIZ_TRY(plan(pyramid->context, &layout, width, height));

    hiz_gl_texture keys = {0}, mipmap = {0};
    hiz_status status = create_textures(pyramid, &layout, &keys, &mipmap);
    if (status == HIZ_OK) {
        pyramid->layout = layout;
        swap_textures(&pyramid->keys, &keys);
        swap_textures(&pyramid->mipmap, &mipmap);
        hiz_pyramid_forget(pyramid);
    }
    hiz_gl_restore(gl); /* first, because the host may have the old textures bound */
    hiz_gl_texture_destroy(gl, &keys);
    hiz_gl_texture_destroy(gl, &mipmap);
    return status;
}

static hiz_status create_record(hiz_pyramid *pyramid)
{
    static const uint32_t blank[HIZ_RECORD_WORDS];
    HIZ_TRY(hiz_reserve(pyramid->context, &pyramid->record, sizeof blank, GL_DYNAMIC_COPY,
                        "hiz record"));
    hiz_gl_buffer_write(&pyramid->context->gl, pyramid->record.name, 0, sizeof blank, blank);
    return HIZ_OK;
}

static hiz_status set_up(hiz_pyramid *pyramid, const hiz_pyramid_desc *given)
{
    hiz_pyramid_desc desc;
    HIZ_TRY(HIZ_READ(pyramid->context, "desc", given, &desc));
    HIZ_TRY(configure(pyramid, &desc));
    HIZ_TRY(create_record(pyramid));
    return resize(pyramid, desc.width, desc.height);
}

hiz_status hiz_pyramid_make(hiz_context *context, const hiz_pyramid_desc *desc,
                            hiz_pyramid **pyramid)
{
    HIZ_REQUIRE(context, pyramid, "pyramid is NULL; pass where the handle should go");
    hiz_pyramid *created = hiz_handle_allocate(context, sizeof *created);
    if (!created)
        return HIZ_ERROR_MEMORY;
    created->context = context;
    hiz_status status = set_up(created, desc);
    if (status == HIZ_OK)
        *pyramid = created;
    else
        hiz_pyramid_destroy(created);
    return status;
}

hiz_status hiz_pyramid_create(hiz_context *context, const hiz_pyramid_desc *desc,
                              hiz_pyramid **pyramid)
{
    if (pyramid)
        *pyramid = NULL;
    return HIZ_CALL(context, context, hiz_pyramid_make(context, desc, pyramid));
}

void hiz_pyramid_destroy(hiz_pyramid *pyramid)
{
    if (!pyramid)
        return;
    hiz_gl *gl = &pyramid->context->gl;
    if (!pyramid->context->is_lost) {
        hiz_gl_texture_destroy(gl, &pyramid->keys);
        hiz_gl_texture_destroy(gl, &pyramid->mipmap);
        hiz_gl_texture_destroy(gl, &pyramid->source_copy);
        hiz_gl_buffer_destroy(gl, &pyramid->record);
    }
    hiz_handle_free(pyramid->context, pyramid);
}

hiz_status hiz_pyramid_resize(hiz_pyramid *pyramid, uint32_t width, uint32_t height)
{
    return HIZ_CALL(pyramid, pyramid->context, resize(pyramid, width, height));
}

/* By a copy, which conditional rendering cannot drop and which keeps its place in the queue. */
hiz_status hiz_pyramid_forget(hiz_pyramid *pyramid)
{
    hiz_gl *gl = &pyramid->context->gl;
    const GLuint record = pyramid->record.name;
    const uint64_t word = sizeof(uint32_t);
    pyramid->is_built = false;
    hiz_gl_barrier(gl, GL_BUFFER_UPDATE_BARRIER_BIT);
    hiz_gl_buffer_copy(gl, record, HIZ_AT_ZERO * word, record, HIZ_AT_BUILT_VIEWS * word, word);
    return HIZ_OK;
}

hiz_status hiz_pyramid_invalidate(hiz_pyramid *pyramid)
{
    return HIZ_CALL(pyramid, pyramid->context, hiz_pyramid_forget(pyramid));
}

static hiz_status get_info(hiz_pyramid *pyramid, hiz_pyramid_info *out)
{
    HIZ_TRY(HIZ_CHECK_SIZE(pyramid->context, "info", out));
    const hiz_layout *layout = &pyramid->layout;
    hiz_pyramid_info info = {.kind = layout->is_nbuffer ? HIZ_KIND_NBUFFER : HIZ_KIND_HIZ,
                             .memory_bytes = pyramid->record.size +
                                             hiz_gl_texture_bytes(&pyramid->keys) +
                                             hiz_gl_texture_bytes(&pyramid->mipmap) +
                                             hiz_gl_texture_bytes(&pyramid->source_copy),
                             .width = layout->size[0],
                             .height = layout->size[1],
                             .extremes = layout->extremes,
                             .view_count = layout->view_count,
                             .first_level = layout->first_level,
                             .last_level = layout->last_level,
                             .mipmap_texture = pyramid->mipmap.name,
                             .mipmap_levels = pyramid->mipmap.shape.levels};
    hiz_write_output(out, &info, sizeof info);
    return HIZ_OK;
}

hiz_status hiz_pyramid_get_info(hiz_pyramid *pyramid, hiz_pyramid_info *info)
{
    return HIZ_CALL(pyramid, pyramid->context, get_info(pyramid, info));
}
