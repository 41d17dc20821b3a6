// The leaves that branches.comp has listed. A place is a position in that list.
#include "tree.glsl"

#define listed_places() ((max(queue[TREE_RUN_COUNT], BASE) - BASE) * FAN)
#define run_at(place) queue[uint(TREE_RUNS) + (place) / FAN]

uint leaf_at(uint place)
{
    return (run_at(place) & ~RUN_IS_OUTSIDE) * FAN + place % FAN;
}

uint host_index(uint leaf)
{
    return bounds[element_at(OBJECTS_BOUNDS, leaf) + uint(TREE_NODE_INDEX)];
}

// False if no leaf has that place.
bool look_at_place(uint place, uint precision_level, out uint leaf, out uint reason)
{
    leaf = leaf_at(place);
    reason = HIZ_REASON_OUTSIDE;
    bool exists = leaf < job_word(JOB_COUNT);
    if (exists && run_at(place) < RUN_IS_OUTSIDE)
        reason = look_at_node(leaf, precision_level);
    return exists;
}
