// Finishes a TIGHT query: gathers the few objects that a first look leaves open, and descends for
// them. As a kernel of its own, its registers and shared memory do not slow the many easy objects.
#include "jobs.h"

layout(local_size_x = DESCENT_THREADS) in;

#include "query.glsl"
#include "descent.glsl"
#include "runs.glsl"
#include "verdicts.glsl"

#define THREAD_PLACES uint(DESCENT_GROUP_OBJECTS / DESCENT_THREADS)

// Shared memory limits how many groups run at once, so the objects that wait for a later batch stay
// in their threads, as a bit for each place.
shared uint batch[SHAPES];
shared uint deferred_count;

#if IS_IN_TREE
#include "listed.glsl"

// So few leaves are reached that their first look needs no kernel of its own.
uint find_deferred(uint first, uint end)
{
    uint found = 0u, leaf, reason;
    for (uint i = 0u; i < THREAD_PLACES && first + i * PLACE_STEP < end; i++) {
        if (!look_at_place(first + i * PLACE_STEP, HIZ_PRECISION_TIGHT, leaf, reason))
            continue;
        if (reason == HIZ_UNDECIDED)
            found |= 1u << i;
        else
            store_verdict(host_index(leaf), reason);
    }
    return found;
}
#else
#define listed_places() job_word(JOB_COUNT)
#define report_tests()
#define leaf_at(place) (place)
#define host_index(object) (object)

// Without branches, so that the reads overlap.
uint find_deferred(uint first, uint end)
{
    uint found = 0u;
    for (uint i = 0u; i < THREAD_PLACES; i++) {
        uint object = first + i * PLACE_STEP;
        found |= (uint(is_deferred(min(object, end - 1u))) & uint(object < end)) << i;
    }
    return found;
}
#endif

// A thread for each axis: one alone would take three times as long, and so would the compiler.
void make_shape(uint object)
{
    hiz_box box = with_polygon_offset(read_padded_box(hiz_get_view(VIEW), object));
    hiz_footprint footprint = hiz_bound(box);
    shape_planes[THREAD] = hiz_make_planes(box, footprint.least_w, int(THREAD % 3u));
    if (THREAD % 3u == 0u)
        shape_bounds[THREAD / 3u] = hiz_make_bounds(box, footprint);
}

void descend_for_batch(uint count)
{
    if (THREAD < 3u * count)
        make_shape(batch[THREAD / 3u]);
    descend_together(count, hiz_layer(VIEW, false));
    if (THREAD < count)
        store_verdict(host_index(batch[THREAD]),
                      shape_seen[THREAD] ? HIZ_REASON_VISIBLE : HIZ_REASON_OCCLUDED);
}

void take_turn(uint first, uint end)
{
    if (THREAD == 0u)
        deferred_count = 0u;
    synchronize();
    uint found = find_deferred(first, end);
    uint rank = found != 0u ? atomicAdd(deferred_count, uint(hiz_bit_count(found))) : 0u;
    synchronize();
    for (int left = int(deferred_count); left > 0; left -= int(SHAPES), rank -= SHAPES) {
        for (; found != 0u && rank < SHAPES; found &= found - 1u)
            batch[rank++] = leaf_at(first + uint(hiz_lowest_bit(found)) * PLACE_STEP);
        synchronize();
        descend_for_batch(min(uint(left), SHAPES));
        synchronize();
    }
}

// Only in a tree can a group have more than one turn.
void main()
{
    uint places = listed_places(), start = 0u;
    do {
        take_turn(start + FIRST_PLACE, places);
        if (IS_IN_TREE) {
            synchronize();
        }
        start += THREAD_PLACES * PLACE_STEP;
    } while (IS_IN_TREE && start < places);
    report_tests();
}
