// The descent for a batch of boxes, by a whole workgroup. The threads take open cells of any box
// from one shared stack, so even a single box that fills the screen keeps all of them busy.
//
// An entry of the stack is 2x2 cells, with a bit for each that is open. Four threads take an open
// cell and test its 4x4 grandchildren, since going down two levels at once halves the rounds. The
// entries of a box depend on that box alone, and the stack cannot overflow, so the others in its
// batch never change its answer.
#include "shaders/query/object_test.glsl"

// Shared memory limits how many workgroups run at once, so a batch is small.
#define BATCH_SIZE 8u
#define ROUND_ENTRIES uint(QUERY_THREADS / 16)
// A round takes from the top and pushes finer cells, at most an entry for each thread. So the stack
// holds no more than that for each step down, of which five push anything.
#define STACK_SIZE (5u * uint(QUERY_THREADS))
// A box with more entries than this counts as visible.
#define ENTRY_BUDGET 3072u
// llvmpipe silently ends an invocation's loops after 65,535 iterations in all. A workgroup's boxes
// never need this many rounds, unless a BVH gives it several turns.
#define ROUND_BUDGET 56000

// The planes come first, because AMD's compiler needs no registers for small offsets.
shared hiz_planes box_planes[3u * BATCH_SIZE];
shared projection batch[BATCH_SIZE];
shared hiz_bounds box_bounds[BATCH_SIZE];
shared int top_levels[BATCH_SIZE];
shared uint entry_counts[BATCH_SIZE]; // so far; past the budget once the box is known to show
shared uint stack[STACK_SIZE];
shared uint pushed[2]; // rounds take turns, so that one is reset while the other counts

int rounds_so_far = 0;

struct entry {
    uint box;
    uint steps; // down from the box's top level
    uint open;
    ivec2 first_cell;
};

uint pack_entry(entry e)
{
    return e.box << 29 | e.steps << 26 | e.open << 22 | uint(e.first_cell.y << 11 | e.first_cell.x);
}

entry unpack_entry(uint word)
{
    return entry(word >> 29, word >> 26 & 7u, word >> 22 & 15u,
                 ivec2(uvec2(word, word >> 11) & 2047u));
}

bool box_shows(uint box)
{
    return entry_counts[box] > ENTRY_BUDGET;
}

// Three threads share a box, one for each axis. That also keeps the code a third as long.
void prepare_box(uint index, int axis)
{
    hiz_box box = batch[index].box;
    hiz_footprint footprint = batch[index].footprint;
    box_planes[THREAD] = hiz_make_planes(box, footprint.least_w, axis);
    if (axis == 0) {
        hiz_bounds bounds = hiz_make_bounds(box, footprint, PRECISION);
        int fitting = hiz_level_of(hiz_scale_to_fit(vec4(bounds.pixels), 2.0));
        int level = max(fitting, hiz_finest_level(bounds) + 1);
        box_bounds[index] = bounds;
        top_levels[index] = level;
        entry_counts[index] = 0u;
        stack[index] = pack_entry(entry(index, 0u, 15u, bounds.pixels.xy >> level));
    }
}

// Each of an entry's 16 threads tests the children of one quadrant of one cell.
void visit(entry from, int turn, uint height)
{
    hiz_bounds bounds = box_bounds[from.box];
    int level = top_levels[from.box] - 2 * int(from.steps);
    ivec2 cell = from.first_cell + hiz_quadrant(int(THREAD >> 2));
    // A cell that has no grandchildren is tested whole, by all four.
    if (level > hiz_finest_level(bounds) + 1) {
        cell = hiz_child(cell, int(THREAD));
        level--;
    }
    uint planes = 3u * from.box;
    uint open = hiz_visit(bounds, box_planes[planes], box_planes[planes + 1u],
                          box_planes[planes + 2u], hiz_layer(VIEW, false), level, cell);
    if (open == HIZ_BOX_SHOWS || rounds_so_far >= ROUND_BUDGET) {
        atomicAdd(entry_counts[from.box], ENTRY_BUDGET + 1u);
    } else if (open != 0u) {
        atomicAdd(entry_counts[from.box], 1u);
        stack[height + atomicAdd(pushed[turn], 1u)] =
            pack_entry(entry(from.box, from.steps + 1u, open, 2 * cell));
    }
}

// Settles box_shows() for the first `box_count` boxes of the batch.
void descend_together(uint box_count)
{
    if (THREAD < 3u * box_count)
        prepare_box(THREAD / 3u, int(THREAD % 3u));
    synchronize();
    for (uint height = box_count; height > 0u; rounds_so_far++) {
        int turn = rounds_so_far & 1;
        uint taken = min(height, ROUND_ENTRIES);
        height -= taken;
        entry next = unpack_entry(THREAD / 16u < taken ? stack[height + THREAD / 16u] : 0u);
        bool is_busy = (next.open >> (THREAD / 4u % 4u) & 1u) != 0u && !box_shows(next.box);
        if (THREAD == 0u)
            pushed[turn] = 0u;
        synchronize();
        if (is_busy)
            visit(next, turn, height);
        synchronize();
        height += pushed[turn];
    }
}
