// Finishes a TIGHT query: gathers the few objects that query.comp deferred, and descends for them.
// As a kernel of its own, its registers and shared memory do not slow the many easy objects.
#include "jobs.h"

layout(local_size_x = DESCENT_THREADS) in;

#include "query.glsl"
#include "descent.glsl"

shared uint deferred[DESCENT_GROUP_OBJECTS];
shared uint deferred_count;

// Four at a time and without branches, so that their reads overlap.
void gather_deferred()
{
    uint runs = RUN_COUNT, last = job_word(JOB_COUNT) - 1u;
    for (uint first = FIRST_RUN; first < runs; first += 4u * RUN_STEP) {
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

void main()
{
    if (THREAD == 0u)
        deferred_count = 0u;
    synchronize();
    gather_deferred();
    synchronize();

    uint total = deferred_count;
    for (uint first = 0u; first < total; first += SHAPES) {
        uint count = min(total - first, SHAPES);
        if (THREAD < count) {
            hiz_box box = read_padded_box(hiz_get_view(VIEW), deferred[first + THREAD]);
            shapes[THREAD] = hiz_make_shape(box, hiz_bound(box));
        }
        descend_together(count, hiz_layer(VIEW, false));
        if (THREAD < count)
            store_verdict(host_index(deferred[first + THREAD]),
                          shape_seen[THREAD] ? HIZ_REASON_VISIBLE : HIZ_REASON_OCCLUDED);
    }
}
