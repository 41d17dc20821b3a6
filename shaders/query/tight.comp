// Finishes a TIGHT query: finds the few objects that query.comp left undecided, and descends for
// them. It is a kernel of its own so that its registers and shared memory do not slow the others.
#include "shaders/query/object_test.glsl"

layout(local_size_x = TIGHT_THREADS) in;

#include "shaders/query/interleave.glsl"
#include "shaders/query/shared_stack.glsl"
#include "shaders/output/store.glsl"

#define THREAD_ITEMS uint(TIGHT_WORKGROUP_OBJECTS / TIGHT_THREADS)

// Shared memory limits how many workgroups run at once, so it holds only one batch. Each thread
// keeps its other undecided items as bits.
shared uint batch[BATCH_SIZE];
shared uint undecided_count;

#if IS_IN_BVH
#include "shaders/query/leaf_queue.glsl"

// So few leaves are reached that their constant-time test needs no kernel of its own.
uint find_undecided(uint first, uint end)
{
    uint found = 0u, leaf, reason;
    for (uint i = 0u; i < THREAD_ITEMS && first + i * ITEM_STEP < end; i++) {
        if (!test_queued_leaf(first + i * ITEM_STEP, PRECISION, leaf, reason))
            continue;
        if (reason == HIZ_UNDECIDED)
            found |= 1u << i;
        else
            store_result(object_of(leaf), reason);
    }
    return found;
}
#else
#define item_count() OBJECT_COUNT
#define leaf_of(item) (item)
#define object_of(leaf) (leaf)
#define report_tests()

// This loop has no branches, so that its reads overlap.
uint find_undecided(uint first, uint end)
{
    uint found = 0u;
    for (uint i = 0u; i < THREAD_ITEMS; i++) {
        uint object = first + i * ITEM_STEP;
        found |= (uint(is_deferred(min(object, end - 1u))) & uint(object < end)) << i;
    }
    return found;
}
#endif

// Three threads share a box, one for each axis. That also keeps the code a third as long.
void prepare_box(uint object)
{
    hiz_box box = with_polygon_offset(read_padded_box(hiz_get_view(VIEW), object));
    hiz_footprint footprint = hiz_footprint_of(box);
    box_planes[THREAD] = hiz_make_planes(box, footprint.least_w, int(THREAD % 3u));
    if (THREAD % 3u == 0u)
        box_bounds[THREAD / 3u] = hiz_make_bounds(box, footprint, PRECISION);
}

void test_batch(uint count)
{
    if (THREAD < 3u * count)
        prepare_box(batch[THREAD / 3u]);
    descend_together(count, hiz_layer(VIEW, false));
    if (THREAD < count)
        store_result(object_of(batch[THREAD]),
                     box_shows[THREAD] ? HIZ_REASON_VISIBLE : HIZ_REASON_OCCLUDED);
}

// Each thread scans THREAD_ITEMS items from `first`. A rank is an undecided item's place in line.
void test_items(uint first, uint end)
{
    if (THREAD == 0u)
        undecided_count = 0u;
    synchronize();
    uint found = find_undecided(first, end);
    uint rank = found != 0u ? atomicAdd(undecided_count, uint(hiz_bit_count(found))) : 0u;
    synchronize();
    for (int left = int(undecided_count); left > 0; left -= int(BATCH_SIZE), rank -= BATCH_SIZE) {
        for (; found != 0u && rank < BATCH_SIZE; found &= found - 1u)
            batch[rank++] = leaf_of(first + uint(hiz_lowest_bit(found)) * ITEM_STEP);
        synchronize();
        test_batch(min(uint(left), BATCH_SIZE));
        synchronize();
    }
}

// Only the GPU knows how long a BVH's queue is, so there a workgroup may go round more than once.
void main()
{
    uint items = item_count(), start = 0u;
    do {
        test_items(start + FIRST_ITEM, items);
        if (IS_IN_BVH) {
            synchronize();
        }
        start += THREAD_ITEMS * ITEM_STEP;
    } while (IS_IN_BVH && start < items);
    report_tests();
}
