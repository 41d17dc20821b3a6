/* Reads a whole level back to the CPU. */
#include "lib/core/call.h"
#include "lib/core/descriptor.h"
#include "lib/pyramid/pyramid.h"
#include "shaders/pyramid/parameters.h"

#include <inttypes.h>

HIZ_KERNEL(read_level);

/* The kernel replaces this first word of the staging buffer with the number of built views. */
static const uint32_t WAS_DROPPED = UINT32_MAX;

static hiz_status download_level(hiz_pyramid *pyramid, const hiz_level_desc *desc, uint32_t width,
                                 uint32_t count, hiz_buffer *staging)
{
    hiz_context *context = pyramid->context;
    hiz_gpu *gpu = context->gpu;
    hiz_buffer_view depths = hiz_per_object(count, sizeof(float));
    depths.offset = HIZ_WORD;
    uint32_t stamp = WAS_DROPPED;
    HIZ_TRY(hiz_gpu_reserve(gpu, staging, depths.offset + hiz_array_bytes(&depths),
                            HIZ_BUFFER_READBACK, "hiz level"));
    HIZ_TRY(hiz_gpu_write_buffer(gpu, staging, 0, sizeof stamp, &stamp));

    hiz_read_level_parameters parameters = {.view = desc->view,
                                            .level = desc->level,
                                            .is_nearest = desc->extreme == HIZ_EXTREME_NEAREST,
                                            .width = width,
                                            .last_texel = count - 1};
    hiz_pass pass = {&read_level_kernel, HIZ_PARAMETERS(parameters),
                     .arrays = {hiz_writing(hiz_in_buffer(staging, depths)),
                                hiz_writing(hiz_in_buffer(staging, hiz_table(1, sizeof stamp)))}};
    hiz_pass_reads_pyramid(&pass, pyramid);
    HIZ_TRY(hiz_dispatch_chunked(context, &pass, count, gpu->limits.workgroup_size));
    HIZ_TRY(hiz_gpu_submit(gpu));

    HIZ_TRY(hiz_gpu_read_buffer(gpu, staging, 0, sizeof stamp, &stamp));
    if (stamp == WAS_DROPPED)
        return HIZ_FAIL(context, HIZ_ERROR_HOST_STATE,
                        "conditional rendering dropped the read; end it first");
    HIZ_REQUIRE(context, stamp != 0,
                "the pyramid is not built: conditional rendering dropped its rebuild");
    return hiz_gpu_read_buffer(gpu, staging, depths.offset, hiz_array_bytes(&depths), desc->depths);
}

static hiz_status read_level(hiz_pyramid *pyramid, const hiz_level_desc *given)
{
    hiz_context *context = pyramid->context;
    const hiz_layout *layout = &pyramid->layout;
    hiz_level_desc desc;
    HIZ_TRY(HIZ_READ(context, "desc", given, &desc));
    HIZ_REQUIRE(context, desc.level >= layout->first_level && desc.level <= layout->last_level,
                "desc.level is %u, but the pyramid holds %u to %u", desc.level, layout->first_level,
                layout->last_level);
    HIZ_TRY(hiz_check_view(pyramid, desc.view));
    HIZ_TRY(hiz_choose_extreme(context, "desc.extreme", layout->extremes, &desc.extreme));
    uint32_t width = hiz_layout_texels(layout, desc.level, 0);
    uint32_t count = width * hiz_layout_texels(layout, desc.level, 1);
    HIZ_REQUIRE(context, desc.depths, "desc.depths is NULL; point it at %u floats", count);
    HIZ_REQUIRE(context, desc.capacity >= count,
                "desc.capacity is %" PRIu64 ", but the level has %u floats", desc.capacity, count);
    HIZ_REQUIRE(context, pyramid->is_built, "the pyramid is not built; call hiz_pyramid_rebuild");
    HIZ_TRY(hiz_gpu_require_waiting(context->gpu, "copy the pyramid's mipmap"));

    hiz_buffer staging = {0};
    hiz_status status = download_level(pyramid, &desc, width, count, &staging);
    hiz_gpu_release_buffer(context->gpu, &staging);
    return status;
}

hiz_status hiz_pyramid_read_level(hiz_pyramid *pyramid, const hiz_level_desc *desc)
{
    return HIZ_CALL(pyramid, pyramid->context, read_level(pyramid, desc));
}
