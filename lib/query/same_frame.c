#include "lib/query/same_frame.h"

#include "lib/core/call.h"
#include "lib/core/descriptor.h"
#include "lib/output/readback.h"

/* With a second slot, a start that is refused leaves the one before it intact. */
enum { OWN_SLOTS = 2 };

hiz_status hiz_send_to_own_ring(hiz_pyramid *pyramid, hiz_query_desc *desc, hiz_outputs *outputs)
{
    hiz_context *context = pyramid->context;
    *outputs = (hiz_outputs){0};
    if (desc->outputs)
        HIZ_TRY(HIZ_READ(context, "outputs", desc->outputs, outputs));
    HIZ_REQUIRE(context, !outputs->readback,
                "outputs.readback is set, but this call returns the results itself; leave it out");
    if (!pyramid->own_ring)
        HIZ_TRY(hiz_readback_create(context, OWN_SLOTS, &pyramid->own_ring));
    outputs->struct_size = sizeof *outputs;
    outputs->readback = pyramid->own_ring;
    desc->struct_size = sizeof *desc;
    desc->outputs = outputs;
    return HIZ_OK;
}

static hiz_status start(hiz_pyramid *pyramid, const hiz_query_desc *given)
{
    hiz_query_desc desc;
    hiz_outputs outputs;
    HIZ_TRY(HIZ_READ(pyramid->context, "desc", given, &desc));
    HIZ_TRY(hiz_send_to_own_ring(pyramid, &desc, &outputs));
    HIZ_TRY(hiz_query_aabbs(pyramid, &desc));
    return hiz_readback_keep_newest(pyramid->own_ring);
}

hiz_status hiz_query_start(hiz_pyramid *pyramid, const hiz_query_desc *desc)
{
    return HIZ_CALL(pyramid, pyramid->context, start(pyramid, desc));
}

static hiz_status finish(hiz_pyramid *pyramid, hiz_ticket *ticket)
{
    HIZ_TRY(HIZ_CHECK_SIZE(pyramid->context, "ticket", ticket));
    return pyramid->own_ring ? hiz_readback_wait(pyramid->own_ring, UINT64_MAX, ticket) : HIZ_EMPTY;
}

hiz_status hiz_query_finish(hiz_pyramid *pyramid, hiz_ticket *ticket)
{
    return HIZ_CALL(pyramid, pyramid->context, finish(pyramid, ticket));
}

static hiz_status start_and_finish(hiz_pyramid *pyramid, const hiz_query_desc *desc,
                                   hiz_ticket *ticket)
{
    HIZ_TRY(HIZ_CHECK_SIZE(pyramid->context, "ticket", ticket));
    HIZ_TRY(hiz_gpu_require_waiting(
        pyramid->context->gpu, "call hiz_query_start, submit, and then call hiz_vulkan_finished "
                               "and hiz_query_finish"));
    HIZ_TRY(start(pyramid, desc));
    return finish(pyramid, ticket);
}

hiz_status hiz_query_visible(hiz_pyramid *pyramid, const hiz_query_desc *desc, hiz_ticket *ticket)
{
    return HIZ_CALL(pyramid, pyramid->context, start_and_finish(pyramid, desc, ticket));
}
