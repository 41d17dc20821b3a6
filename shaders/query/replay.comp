// The first of two phases: hands out the objects that the last query saw.
#include "shaders/query/parameters.h"
#define PARAMETERS hiz_history_parameters
#define MAY_MERGE false
#include "shaders/query/history.glsl"
#include "shaders/query/selection.glsl"
#include "shaders/output/direct.glsl"

layout(local_size_x = WORKGROUP_SIZE) in;

void main()
{
    start_output();
    uint object = gl_GlobalInvocationID.x;
    bool exists = object < OBJECT_COUNT;
    uint entry = exists ? entry_of(object) : 0u;
    uint views = is_live(exists ? object : 0u) ? entry & PACKED_VIEWS : 0u;
    if (object % HISTORY_PAGE_OBJECTS == 0u && exists)
        stamp_of(object) = parameters.last_replay.serial;
    bool fits = output_result(object, exists, pack_views(views, HIZ_REASON_NONE));
    if ((views != 0u && fits) != (entry >= HANDED_OUT))
        entry_of(object) = entry ^ HANDED_OUT;
}
