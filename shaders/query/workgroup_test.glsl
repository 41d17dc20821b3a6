// Tests a workgroup's share of an array of items, at any precision.
#include "shaders/query/object_test.glsl"

layout(local_size_x = QUERY_THREADS) in;

// The kernel defines these. A thread starts an item before it tests or finishes it, to let the
// kernel read what those two need. The test is like test_object(). Each item is finished once.
void start_item(uint item);
uint test_item(uint item, out projection projected);
void finish_item(uint item, uint reason);

// Items are dealt out to the workgroups in short runs. Neighbouring objects tend to be equally hard
// to test, so one long run could leave a single workgroup with all of the work.
uint first_item()
{
    uint run = (THREAD >> parameters.log2_run) * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    return run << parameters.log2_run | (THREAD & ((1u << parameters.log2_run) - 1u));
}
#define ITEM_STEP (gl_NumWorkGroups.x * uint(QUERY_THREADS))

#define DESCENDS (VARIANT >> QUERY_PRECISION_SHIFT >= 3) // from HIZ_PRECISION_TIGHT up

#if DESCENDS
#include "shaders/query/shared_stack.glsl"

shared uint undecided_count;
shared uint batch_items[BATCH_SIZE];

// Goes through a thread's items until one is undecided and finds the batch full. Returns that one,
// to be tested again later, because holding its box through a descent would cost registers.
uint fill_batch(uint item, uint item_count)
{
    for (; item < item_count; item += ITEM_STEP) {
        projection projected;
        start_item(item);
        uint reason = test_item(item, projected);
        if (reason == HIZ_UNDECIDED) {
            uint place = atomicAdd(undecided_count, 1u);
            if (place >= BATCH_SIZE)
                break;
            batch[place] = projected;
            batch_items[place] = item;
        } else {
            finish_item(item, reason);
        }
    }
    return item;
}

void test_items(uint item_count)
{
    uint item = first_item(), undecided;
    do {
        if (THREAD == 0u)
            undecided_count = 0u;
        synchronize();
        item = fill_batch(item, item_count);
        synchronize();
        undecided = undecided_count;
        uint box_count = min(undecided, BATCH_SIZE);
        if (THREAD < box_count)
            start_item(batch_items[THREAD]);
        if (box_count > 0u)
            descend_together(box_count);
        if (THREAD < box_count)
            finish_item(batch_items[THREAD],
                        box_shows(THREAD) ? HIZ_REASON_VISIBLE : HIZ_REASON_OCCLUDED);
    } while (undecided > BATCH_SIZE);
}
#else
void test_items(uint item_count)
{
    for (uint item = first_item(); item < item_count; item += ITEM_STEP) {
        projection projected;
        start_item(item);
        finish_item(item, test_item(item, projected));
    }
}
#endif
