// Tests a hierarchy's listed leaves in constant time. For TIGHT, descend.comp takes its place.
#include "jobs.h"

layout(local_size_x = GROUP_SIZE) in;

#include "listed.glsl"
#include "runs.glsl"
#include "verdicts.glsl"

void main()
{
    uint places = listed_places(), leaf, reason;
    for (uint place = FIRST_PLACE; place < places; place += PLACE_STEP)
        if (look_at_place(place, PRECISION, leaf, reason))
            store_verdict(host_index(leaf), reason);
    report_tests();
}
