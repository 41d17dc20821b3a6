/* A frame's calls, prepared but not submitted. */
#include "lib/core/call.h"
#include "lib/core/descriptor.h"
#include "lib/pyramid/build.h"
#include "lib/query/history.h"
#include "lib/query/query.h"
#include "lib/query/same_frame.h"

static hiz_status warm_up(hiz_pyramid *pyramid, const hiz_rebuild_desc *rebuild,
                          const hiz_query_desc *given)
{
    hiz_query_desc desc;
    hiz_outputs outputs;
    hiz_query query;
    if (given)
        HIZ_TRY(HIZ_READ(pyramid->context, "desc", given, &desc));
    if (given && !desc.outputs)
        HIZ_TRY(hiz_send_to_own_ring(pyramid, &desc, &outputs));
    if (rebuild)
        HIZ_TRY(hiz_rebuild_prepare(pyramid, rebuild));
    if (!given)
        return HIZ_OK;
    desc.struct_size = sizeof desc;
    HIZ_TRY(hiz_query_prepare(pyramid, &desc, &query));
    return desc.history ? hiz_replay_prepare(desc.history, &query) : HIZ_OK;
}

hiz_status hiz_pyramid_warm_up(hiz_pyramid *pyramid, const hiz_rebuild_desc *rebuild,
                               const hiz_query_desc *query)
{
    return HIZ_CALL(pyramid, pyramid->context, warm_up(pyramid, rebuild, query));
}
