// Finishes a TIGHT query: gathers the few objects that a first look leaves open, and descends for
// them. As a kernel of its own, its registers and shared memory do not slow the many easy objects.
#include "jobs.h"

layout(local_size_x = DESCENT_THREADS) in;

#include "query.glsl"
#include "descent.glsl"
#include "runs.glsl"
#include "verdicts.glsl"

// A group gathers from this many places, and then descends.
#define TURN (uint(DESCENT_GROUP_OBJECTS / DESCENT_THREADS) * PLACE_STEP)

shared uint deferred[DESCENT_GROUP_OBJECTS];
shared uint deferred_count;

#if IS_IN_TREE
#include "tree.glsl"

// So few leaves are reached that their first look needs no kernel of its own.
void gather_deferred(uint first, uint end)
{
    uint leaf, reason;
    for (uint place = first; place < end; place += PLACE_STEP) {
        if (!look_at_place(place, HIZ_PRECISION_TIGHT, leaf, reason))
            continue;
        if (reason == HIZ_UNDECIDED)
            deferred[atomicAdd(deferred_count, 1u)] = leaf;
        else
            store_verdict(host_index(leaf), reason);
    }
}
#else
#define begin_level() job_word(JOB_COUNT)
#define end_level()
#define host_index(object) (object)

// Four at a time and without branches, so that their reads overlap.
void gather_deferred(uint first, uint end)
{
    for (; first < end; first += 4u * PLACE_STEP) {
        uvec4 objects = first + uvec4(0u, 1u, 2u, 3u) * PLACE_STEP, found;
        for (int i = 0; i < 4; i++)
            found[i] = uint(is_deferred(min(objects[i], end - 1u))) & uint(objects[i] < end);
        for (int i = 0; i < 4; i++)
            if (found[i] != 0u)
                deferred[atomicAdd(deferred_count, 1u)] = objects[i];
    }
}
#endif

// A thread for each axis: one alone would take three times as long, and so would the compiler.
void make_shape(uint object)
{
    hiz_box box = read_padded_box(hiz_get_view(VIEW), object);
    hiz_footprint footprint = hiz_bound(box);
    shape_planes[THREAD] = hiz_make_planes(box, footprint.least_w, int(THREAD % 3u));
    if (THREAD % 3u == 0u)
        shape_bounds[THREAD / 3u] = hiz_make_bounds(box, footprint);
}

void descend_for_deferred()
{
    uint total = deferred_count;
    for (uint first = 0u; first < total; first += SHAPES) {
        uint count = min(total - first, SHAPES);
        if (THREAD < 3u * count)
            make_shape(deferred[first + THREAD / 3u]);
        descend_together(count, hiz_layer(VIEW, false));
        if (THREAD < count)
            store_verdict(host_index(deferred[first + THREAD]),
                          shape_seen[THREAD] ? HIZ_REASON_VISIBLE : HIZ_REASON_OCCLUDED);
    }
}

// Only in a tree can a group have more than one turn.
void main()
{
    uint places = begin_level(), start = 0u;
    do {
        if (THREAD == 0u)
            deferred_count = 0u;
        synchronize();
        gather_deferred(start + FIRST_PLACE, min(start + TURN, places));
        synchronize();
        descend_for_deferred();
        if (IS_IN_TREE) {
            synchronize();
        }
        start += TURN;
    } while (IS_IN_TREE && start < places);
    end_level();
}
