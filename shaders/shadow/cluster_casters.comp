// Tests the clusters of the casters that were kept against one of the light's views.
#include "shaders/shadow/parameters.h"
#define PARAMETERS hiz_query_parameters
#include "shaders/query/objects.glsl"
#include "shaders/output/store.glsl"
#include "shaders/visibility/caster.glsl"
#include "shaders/visibility/views.glsl"

layout(local_size_x = QUERY_THREADS) in;

void main()
{
    uint item = WORKGROUP_INDEX * uint(QUERY_THREADS) + THREAD;
    if (item >= OBJECT_COUNT)
        return;
    hiz_view view = hiz_get_light_view(parameters.view);
    view.margin = parameters.margin;
    vec2 interval;
    uint reason = hiz_cull_caster(read_box(view, item, hiz_pyramid.caster_padding), interval);
    store_result(item, pack_reason(reason, parameters.view));
}
