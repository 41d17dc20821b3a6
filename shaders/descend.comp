// Finishes a TIGHT query: gathers the few objects that query.comp deferred, and descends for them.
// As a kernel of its own, its registers and shared memory do not slow the many easy objects.
#include "jobs.h"

layout(local_size_x = DESCENT_THREADS) in;

#include "query.glsl"
#include "descent.glsl"

shared uint deferred[DESCENT_GROUP_OBJECTS];
shared uint deferred_count;

// Four at a time and without branches, so that their reads overlap.
void gather_deferred(uint start, uint runs)
{
    uint last = job_word(JOB_COUNT) - 1u;
    uint end = min(start + uint(DESCENT_GROUP_OBJECTS / DESCENT_THREADS) * RUN_STEP, runs);
    for (uint first = start + FIRST_RUN; first < end; first += 4u * RUN_STEP) {
        uvec4 objects, found;
        for (int i = 0; i < 4; i++) {
            uint run = first + uint(i) * RUN_STEP;
            objects[i] = own_object_in(listed_run(min(run, runs - 1u)));
            found[i] = uint(is_deferred(host_index(min(objects[i], last)))) &
                       uint(run < runs && objects[i] <= last);
        }
        for (int i = 0; i < 4; i++)
            if (found[i] != 0u)
                deferred[atomicAdd(deferred_count, 1u)] = objects[i];
    }
}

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

// In a tree, a group may have more objects than `deferred` holds, and takes them in turns.
void main()
{
    uint runs = RUN_COUNT, start = 0u;
    do {
        if (THREAD == 0u)
            deferred_count = 0u;
        synchronize();
        gather_deferred(start, runs);
        synchronize();
        descend_for_deferred();
        if (IS_IN_TREE) {
            synchronize();
        }
        start += uint(DESCENT_GROUP_OBJECTS / DESCENT_THREADS) * RUN_STEP;
    } while (IS_IN_TREE && start < runs);
}
