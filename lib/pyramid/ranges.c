/* The depth ranges under rectangles. */
#include "lib/core/call.h"
#include "lib/core/descriptor.h"
#include "lib/pyramid/pyramid.h"
#include "shaders/pyramid/parameters.h"

HIZ_KERNEL(ranges);

/* Whether each range lands on its own rectangle, which the kernel reads first. */
static bool is_in_place(const hiz_buffer_view *ranges, const hiz_buffer_view *rectangles)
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
    HIZ_TRY(hiz_check_view(pyramid, desc.view));
    hiz_buffer_view rectangles = hiz_per_object(desc.count, 4 * sizeof(int32_t));
    hiz_buffer_view ranges = hiz_per_object(desc.count, 2 * sizeof(float));
    HIZ_TRY(hiz_read_input(context, "rectangles", desc.rectangles, &rectangles));
    HIZ_TRY(hiz_read_output(context, "ranges", desc.ranges, &ranges));
    HIZ_REQUIRE(context,
                is_in_place(&ranges, &rectangles) || !hiz_arrays_overlap(&ranges, &rectangles),
                "desc.ranges overlaps rectangles that are still to be read; give it its own place");
    HIZ_TRY(hiz_array_upload(context, &rectangles, HIZ_SCRATCH_BOUNDS));

    bool is_reversed = pyramid->conventions.depth == HIZ_DEPTH_REVERSED;
    float ceiling = hiz_depth_ceiling(&pyramid->conventions, pyramid->last_rebuild.precision);
    hiz_ranges_parameters parameters = {
        .view = desc.view, .near_end = is_reversed ? 1 : 0, .far_end = is_reversed ? 0 : ceiling};
    hiz_pass pass = {&ranges_kernel, HIZ_PARAMETERS(parameters),
                     .arrays = {hiz_writing(ranges), hiz_reading(rectangles)}};
    hiz_pass_reads_pyramid(&pass, pyramid);
    HIZ_TRY(hiz_dispatch_chunked(context, &pass, desc.count, 1));
    return hiz_gpu_submit(context->gpu);
}

hiz_status hiz_query_ranges(hiz_pyramid *pyramid, const hiz_range_desc *desc)
{
    return HIZ_CALL(pyramid, pyramid->context, query_ranges(pyramid, desc));
}
