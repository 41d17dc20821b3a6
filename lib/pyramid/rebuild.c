/* The passes that turn a depth source into a pyramid. */
#include "lib/pyramid/build.h"

#include "lib/base/numbers.h"
#include "lib/core/call.h"
#include "lib/core/descriptor.h"
#include "lib/pyramid/views.h"

#include <string.h>

HIZ_KERNEL(rebuild);
HIZ_KERNEL(mip_tail);
HIZ_KERNEL(nbuffer_base);

typedef struct {
    hiz_rebuild_desc desc;
    hiz_views views;
    hiz_source source;
} rebuild_request;

static uint32_t last_level_of_first_pass(const hiz_pyramid *pyramid)
{
    const hiz_layout *layout = &pyramid->layout;
    if (layout->is_nbuffer)
        return layout->first_level;
    bool builds_mip_tail = pyramid->context->gpu->limits.has_image_atomics;
    return builds_mip_tail ? layout->last_level : hiz_min(layout->last_level, HIZ_TILE_LEVEL);
}

static hiz_pyramid_uniforms make_uniforms(const hiz_pyramid *pyramid,
                                          const rebuild_request *request)
{
    const hiz_layout *layout = &pyramid->layout;
    hiz_pyramid_uniforms uniforms = hiz_make_layout_uniforms(layout);
    uniforms.generation = hiz_next_serial(pyramid->rebuild_serial) << 1;
    if (last_level_of_first_pass(pyramid) == layout->last_level)
        uniforms.built_views = layout->view_count;
    uniforms.depth = hiz_make_depth_uniforms(&pyramid->conventions, request->source.precision);
    uniforms.exact_reach = hiz_exact_reach(
        uniforms.depth.sample_reach, pyramid->context->gpu->limits.subpixel_bits, layout->size);
    uniforms.origin = request->views.origin_uniforms;
    return uniforms;
}

static hiz_status append_first_pass(const hiz_pyramid *pyramid, const rebuild_request *request)
{
    hiz_context *context = pyramid->context;
    const hiz_layout *layout = &pyramid->layout;
    const hiz_conventions *conventions = &pyramid->conventions;
    bool keeps_greatest =
        (layout->extremes != HIZ_EXTREME_NEAREST) == (conventions->depth == HIZ_DEPTH_STANDARD);
    struct {
        hiz_rebuild_parameters parameters;
        hiz_view_uniforms views[HIZ_MAX_VIEWS];
    } all;
    all.parameters = (hiz_rebuild_parameters){
        .source = hiz_make_source_parameters(&request->source, conventions),
        .key_mask = keeps_greatest ? KEY_MASK_GREATEST : KEY_MASK_LEAST,
        .last_level = last_level_of_first_pass(pyramid),
        .pyramid = make_uniforms(pyramid, request)};
    memcpy(all.views, request->views.uniforms, layout->view_count * sizeof *all.views);

    hiz_pass pass = {layout->is_nbuffer ? &nbuffer_base_kernel : &rebuild_kernel,
                     request->source.variant, HIZ_PARAMETERS(all.parameters),
                     .textures = {&request->source.texture}};
    pass.parameter_bytes += layout->view_count * sizeof *all.views;
    pass.variant |= layout->extremes == HIZ_EXTREME_BOTH ? REBUILD_HAS_BOTH : 0;
    hiz_pass_writes_pyramid(&pass, pyramid);
    if (layout->is_nbuffer)
        return hiz_dispatch_grid(context, &pass, NBUFFER_WORKGROUP_WIDTH, layout->texture_size,
                                 layout->view_count);
    pass.variant |= (layout->first_level == 0 ? REBUILD_HAS_LEVEL_0 : 0) |
                    (context->gpu->limits.has_image_atomics ? REBUILD_HAS_ATOMICS : 0);
    return hiz_dispatch_workgroups(
        context, &pass, hiz_divide_up(layout->size[0], 1 << HIZ_TILE_LEVEL),
        hiz_divide_up(layout->size[1], 1 << HIZ_TILE_LEVEL), layout->view_count);
}

static hiz_status append_mip_tail(const hiz_pyramid *pyramid)
{
    hiz_mip_tail_parameters parameters = {.built_views = pyramid->layout.view_count,
                                          .last_level = pyramid->layout.last_level};
    hiz_pass pass = {&mip_tail_kernel, HIZ_PARAMETERS(parameters)};
    hiz_pass_writes_pyramid(&pass, pyramid);
    return hiz_dispatch_workgroups(pyramid->context, &pass, pyramid->keys.desc.layers, 1, 1);
}

static hiz_status prepare(hiz_pyramid *pyramid, const hiz_rebuild_desc *given,
                          rebuild_request *request)
{
    hiz_context *context = pyramid->context;
    const hiz_layout *layout = &pyramid->layout;
    const hiz_rebuild_desc *desc = &request->desc;
    HIZ_TRY(HIZ_READ(context, "desc", given, &request->desc));
    HIZ_TRY(hiz_check_flags(context, "desc.flags", desc->flags, 0));
    HIZ_TRY(hiz_views_read(context, desc, &pyramid->conventions, layout, &request->views));
    HIZ_TRY(hiz_source_open(context, desc->source, layout->size, layout->view_count,
                            &pyramid->source_copy, &request->source));

    HIZ_TRY(append_first_pass(pyramid, request));
    if (last_level_of_first_pass(pyramid) < layout->last_level)
        HIZ_TRY(layout->is_nbuffer ? hiz_nbuffer_append(pyramid) : append_mip_tail(pyramid));
    return pyramid->mipmap_kind ? hiz_mipmap_append(pyramid, &request->source) : HIZ_OK;
}

hiz_status hiz_rebuild_prepare(hiz_pyramid *pyramid, const hiz_rebuild_desc *given)
{
    rebuild_request request;
    return prepare(pyramid, given, &request);
}

static void remember(hiz_pyramid *pyramid, const rebuild_request *request)
{
    pyramid->is_built = true;
    pyramid->rebuild_serial = hiz_next_serial(pyramid->rebuild_serial);
    memcpy(pyramid->last_rebuild.world_to_clip, request->views.world_to_clip,
           pyramid->layout.view_count * sizeof(float[16]));
    memcpy(pyramid->last_rebuild.origin, request->views.origin, sizeof request->views.origin);
    pyramid->last_rebuild.has_doubles = request->desc.world_to_clip_doubles != NULL;
    pyramid->last_rebuild.precision = request->source.precision;
}

static hiz_status rebuild_or_invalidate(hiz_pyramid *pyramid, const hiz_rebuild_desc *desc)
{
    rebuild_request request;
    hiz_status status = prepare(pyramid, desc, &request);
    if (status == HIZ_OK)
        status = hiz_gpu_submit(pyramid->context->gpu);
    if (status == HIZ_OK)
        remember(pyramid, &request);
    else
        hiz_pyramid_submit_invalidation(pyramid);
    return status;
}

hiz_status hiz_pyramid_rebuild(hiz_pyramid *pyramid, const hiz_rebuild_desc *desc)
{
    return HIZ_CALL(pyramid, pyramid->context, rebuild_or_invalidate(pyramid, desc));
}
