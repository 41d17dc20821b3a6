/* Depths out of a pyramid: whole levels, and the ranges under rectangles. */
#include "lib/descriptor.h"
#include "lib/numbers.h"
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
    hiz_span depths = hiz_per_object(count, sizeof(float));
    depths.offset = sizeof(uint32_t); /* after the stamp */
    uint32_t stamp = EXPORT_WAS_DROPPED;
    HIZ_TRY(hiz_reserve(context, staging, depths.offset + hiz_span_bytes(&depths), GL_STREAM_READ,
                        "hiz level"));
    hiz_gl_buffer_write(&context->gl, staging->name, 0, sizeof stamp, &stamp);
    uint32_t job[EXPORT_WORDS] = {[EXPORT_VIEW] = desc->view,
                                  [EXPORT_LEVEL] = desc->level,
                                  [EXPORT_IS_NEAREST] = desc->extreme == HIZ_EXTREME_NEAREST,
                                  [EXPORT_WIDTH] = width,
                                  [EXPORT_LAST] = count - 1};
    hiz_pass pass = {
        .kernel = hiz_kernel_export,
        .job = job,
        .job_words = EXPORT_WORDS,
        .readers = GL_BUFFER_UPDATE_BARRIER_BIT,
        .arrays = {hiz_span_in(staging, depths), hiz_span_in(staging, hiz_table(1, sizeof stamp))}};
    hiz_pyramid_attach(pyramid, &pass);
    HIZ_TRY(hiz_pass_sweep(context, &pass, count, context->gl.limits.group_size));
    HIZ_TRY(hiz_read_buffer(context, staging, 0, sizeof stamp, &stamp));
    if (stamp == EXPORT_WAS_DROPPED)
        return HIZ_FAIL(context, HIZ_ERROR_HOST_STATE,
                        "conditional rendering dropped the read; end it first");
    HIZ_REQUIRE(context, stamp != 0,
                "the pyramid is not built: conditional rendering dropped its rebuild");
    return hiz_read_buffer(context, staging, depths.offset, hiz_span_bytes(&depths), desc->depths);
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

/* Whether each range lands on its own rectangle, which is read first. */
static bool is_in_place(const hiz_span *ranges, const hiz_span *rectangles)
{
    return (ranges->stride == rectangles->stride || ranges->count == 1) &&
           ranges->offset >= rectangles->offset &&
           ranges->offset + ranges->element_bytes <= rectangles->offset + rectangles->stride;
}

static hiz_status query_ranges(hiz_pyramid *pyramid, const hiz_range_desc *given)
{
    hiz_context *context = pyramid->context;
    hiz_range_desc desc;
    HIZ_TRY(HIZ_READ(context, "desc", given, &desc));
    HIZ_TRY(hiz_check_flags(context, "desc.flags", desc.flags, 0));
    HIZ_TRY(hiz_check_count(context, "desc.count", desc.count));
    HIZ_TRY(check_view(pyramid, desc.view));

    bool is_reversed = pyramid->conventions.depth == HIZ_DEPTH_REVERSED;
    double ceiling = hiz_depth_ceiling(&pyramid->conventions, pyramid->last_rebuild.precision);
    uint32_t job[RANGES_WORDS] = {[RANGES_VIEW] = desc.view,
                                  [RANGES_NEAR_END] = hiz_float_word(is_reversed),
                                  [RANGES_FAR_END] = hiz_float_word(is_reversed ? 0 : ceiling)};
    hiz_pass pass = {.kernel = hiz_kernel_ranges,
                     .job = job,
                     .job_words = RANGES_WORDS,
                     .readers = HIZ_FOR_HOST,
                     .arrays = {hiz_per_object(desc.count, 2 * sizeof(float)),
                                hiz_per_object(desc.count, 4 * sizeof(int32_t))}};
    HIZ_TRY(hiz_read_input(context, "rectangles", desc.rectangles, &pass.arrays[1]));
    HIZ_TRY(hiz_read_output(context, "ranges", desc.ranges, &pass.arrays[0]));
    HIZ_REQUIRE(context,
                is_in_place(&pass.arrays[0], &pass.arrays[1]) ||
                    !hiz_spans_collide(&pass.arrays[0], &pass.arrays[1]),
                "desc.ranges overlaps rectangles that are still to be read; give it its own place");
    HIZ_TRY(hiz_span_upload(context, &pass.arrays[1], HIZ_SCRATCH_BOUNDS));
    hiz_pyramid_attach(pyramid, &pass);
    return hiz_pass_sweep(context, &pass, desc.count, 1);
}

hiz_status hiz_query_ranges(hiz_pyramid *pyramid, const hiz_range_desc *desc)
{
    return HIZ_CALL(pyramid, pyramid->context, query_ranges(pyramid, desc));
}
