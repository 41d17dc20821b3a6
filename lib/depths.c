/* Depths out of a pyramid: whole levels, and the ranges under rectangles. */
#include "lib/descriptor.h"
#include "lib/pyramid.h"

#include <inttypes.h>

static hiz_status check_view(hiz_pyramid *pyramid, uint32_t view)
{
    HIZ_REQUIRE(pyramid->context, view < pyramid->layout.view_count,
                "desc.view is %u, but the pyramid's view_count is %u", view,
                pyramid->layout.view_count);
    return HIZ_OK;
}

static hiz_status export_level(hiz_pyramid *pyramid, const hiz_level_desc *desc, uint32_t width,
                               uint32_t count, hiz_gl_buffer *staging)
{
    hiz_context *context = pyramid->context;
    uint64_t bytes = (uint64_t)count * sizeof(float);
    HIZ_TRY(hiz_reserve(context, staging, bytes, GL_STREAM_READ, "hiz level"));
    uint32_t job[EXPORT_WORDS] = {[EXPORT_VIEW] = desc->view,
                                  [EXPORT_LEVEL] = desc->level,
                                  [EXPORT_IS_NEAREST] = desc->extreme == HIZ_EXTREME_NEAREST,
                                  [EXPORT_WIDTH] = width};
    hiz_pass pass = {.kernel = hiz_kernel_export,
                     .job = job,
                     .job_words = EXPORT_WORDS,
                     .readers = GL_BUFFER_UPDATE_BARRIER_BIT,
                     .arrays = {hiz_span_in(staging, hiz_per_object(count, sizeof(float)))}};
    hiz_pyramid_attach(pyramid, &pass);
    HIZ_TRY(hiz_pass_sweep(context, &pass, count, context->gl.limits.group_size));
    if (hiz_gl_buffer_read(&context->gl, staging->name, bytes, desc->depths))
        return HIZ_OK;
    return HIZ_FAIL(context, HIZ_ERROR_MEMORY, "the driver could not map the level");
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
    HIZ_TRY(check_view(pyramid, desc.view));
    HIZ_TRY(hiz_choose_extreme(context, "desc.extreme", layout->extremes, &desc.extreme));
    uint32_t width = hiz_layout_texels(layout, desc.level, 0);
    uint32_t count = width * hiz_layout_texels(layout, desc.level, 1);
    HIZ_REQUIRE(context, desc.depths, "desc.depths is NULL; point it at %u floats", count);
    HIZ_REQUIRE(context, desc.capacity >= count,
                "desc.capacity is %" PRIu64 ", but the level has %u floats", desc.capacity, count);
    HIZ_REQUIRE(context, pyramid->is_built, "the pyramid is not built; call hiz_pyramid_rebuild");

    hiz_gl_buffer staging = {0};
    hiz_status status = export_level(pyramid, &desc, width, count, &staging);
    hiz_gl_buffer_destroy(&context->gl, &staging);
    return status;
}

hiz_status hiz_pyramid_read_level(hiz_pyramid *pyramid, const hiz_level_desc *desc)
{
    return HIZ_CALL(pyramid, pyramid->context, read_level(pyramid, desc));
}

static hiz_status query_ranges(hiz_pyramid *pyramid, const hiz_range_desc *given)
{
    hiz_context *context = pyramid->context;
    hiz_range_desc desc;
    HIZ_TRY(HIZ_READ(context, "desc", given, &desc));
    HIZ_TRY(hiz_check_flags(context, "desc.flags", desc.flags, 0));
    HIZ_TRY(hiz_check_count(context, "desc.count", desc.count));
    HIZ_TRY(check_view(pyramid, desc.view));

    uint32_t job[RANGES_WORDS] = {[RANGES_VIEW] = desc.view,
                                  [RANGES_IS_REVERSED] =
                                      pyramid->conventions.depth == HIZ_DEPTH_REVERSED};
    hiz_pass pass = {.kernel = hiz_kernel_ranges,
                     .job = job,
                     .job_words = RANGES_WORDS,
                     .readers = HIZ_FOR_HOST,
                     .arrays = {hiz_per_object(desc.count, 2 * sizeof(float)),
                                hiz_per_object(desc.count, 4 * sizeof(int32_t))}};
    HIZ_TRY(hiz_read_input(context, "rectangles", desc.rectangles, &pass.arrays[1]));
    HIZ_TRY(hiz_read_output(context, "ranges", desc.ranges, &pass.arrays[0]));
    HIZ_TRY(hiz_span_upload(context, &pass.arrays[1], HIZ_SCRATCH_BOUNDS));
    hiz_pyramid_attach(pyramid, &pass);
    return hiz_pass_sweep(context, &pass, desc.count, 1);
}

hiz_status hiz_query_ranges(hiz_pyramid *pyramid, const hiz_range_desc *desc)
{
    return HIZ_CALL(pyramid, pyramid->context, query_ranges(pyramid, desc));
}
