// Tests one level of a hierarchy in constant time. For TIGHT, descend.comp takes the leaves.
#include "jobs.h"

layout(local_size_x = GROUP_SIZE) in;

#include "tree.glsl"
#include "verdicts.glsl"

// Objects that no pass reaches stay occluded. Writing that takes longer than the tests above the
// leaves, so those passes share it and wait for memory meanwhile.
void fill_share()
{
    for (uint object = job_word(QUERY_TREE_FILL) + gl_GlobalInvocationID.x;
         object < job_word(QUERY_TREE_FILL + 1); object += PLACE_STEP)
        verdicts[element_at(0, object)] = HIZ_REASON_OCCLUDED * job_word(STORE_REASON_SCALE);
}

void main()
{
    uint places = begin_level(), node, reason;
    fill_share();
    for (uint place = FIRST_PLACE; place < places; place += PLACE_STEP) {
        if (!look_at_place(place, PRECISION, node, reason))
            continue;
        if (LEVEL == 0)
            store_verdict(host_index(node), reason);
        else
            list_children(node, reason);
    }
    end_level();
}
