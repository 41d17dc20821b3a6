// The descent for a batch of boxes, by a whole workgroup. Every thread takes cells of any box from
// one shared stack, so even a single box that fills the screen keeps all of them busy.
#include "shaders/query/object_test.glsl"

#define LANES uint(TIGHT_THREADS)
#define BATCH_SIZE (LANES / 4u) // each box starts from at least 2x2 cells
#define STACK_SIZE (6u * LANES)
// After this many rounds, what is still open counts as visible.
#define ROUND_BUDGET 256
// llvmpipe silently ends loops that run too long, so all of a workgroup's batches share a second
// budget. Only a BVH can bring enough batches to use it up.
int spare_rounds = 8192;

shared hiz_bounds box_bounds[BATCH_SIZE];
shared hiz_planes box_planes[3u * BATCH_SIZE];
shared bool box_shows[BATCH_SIZE];
shared uint stack[STACK_SIZE];
shared uint pushed[2]; // rounds take turns, so that one is reset while the other counts

struct visit {
    uint box;
    int level;
    ivec2 cell;
};

uint pack_visit(uint box, int level, ivec2 cell)
{
    return box << 26 | uint((level - 1) << 22 | cell.y << 11 | cell.x);
}

visit unpack_visit(uint word)
{
    return visit(word >> 26, int(word >> 22 & 15u) + 1, ivec2(uvec2(word, word >> 11) & 2047u));
}

// Gives each thread a first cell. The fewer the boxes, the finer those cells can be.
bool first_visit(uint box_count, out visit root)
{
    int log2_side = hiz_highest_bit(LANES / box_count) / 2;
    root.box = min(THREAD >> (2 * log2_side), box_count - 1u);
    ivec4 pixels = box_bounds[root.box].pixels;
    int fitting = hiz_level_of(hiz_scale_to_fit(vec4(pixels), float(1 << log2_side)));
    root.level = max(fitting, hiz_finest_level(box_bounds[root.box]) + 1);
    ivec2 offset = ivec2(THREAD, THREAD >> log2_side) & ((1 << log2_side) - 1);
    root.cell = (pixels.xy >> root.level) + offset;
    return THREAD >> (2 * log2_side) < box_count &&
           all(lessThanEqual(root.cell, pixels.zw >> root.level));
}

// Pushes a cell's open children. If the stack is full, the box counts as visible.
void visit_cell(visit cell, int layer, int round_index, uint height)
{
    uint first = 3u * cell.box;
    uint open = hiz_visit(box_bounds[cell.box], box_planes[first], box_planes[first + 1u],
                          box_planes[first + 2u], layer, cell.level, cell.cell);
    if (open == 0u)
        return;
    if (open == HIZ_BOX_SHOWS || round_index >= ROUND_BUDGET || (IS_IN_BVH && spare_rounds <= 0)) {
        box_shows[cell.box] = true;
        return;
    }
    uint at = height + atomicAdd(pushed[round_index & 1], uint(hiz_bit_count(open)));
    for (int child = 0; child < 4; child++) {
        if ((open >> child & 1u) == 0u)
            continue;
        if (at < STACK_SIZE)
            stack[at++] = pack_visit(cell.box, cell.level - 1, hiz_child(cell.cell, child));
        else
            box_shows[cell.box] = true;
    }
}

// Sets box_shows for the first `box_count` boxes, whose bounds and planes have just been written.
void descend_together(uint box_count, int layer)
{
    if (THREAD < box_count)
        box_shows[THREAD] = false;
    if (THREAD < 2u)
        pushed[THREAD] = 0u;
    synchronize();

    visit next;
    bool busy = first_visit(box_count, next);
    uint height = 0u;
    for (int round_index = 0;; round_index++, spare_rounds--) {
        if (busy && !box_shows[next.box])
            visit_cell(next, layer, round_index, height);
        synchronize();

        height = min(height + pushed[round_index & 1], STACK_SIZE);
        // Fewer cells are taken as the stack fills, to leave room for their children's children.
        uint taken = min(height, clamp((STACK_SIZE - height) / 6u, LANES / 16u, LANES));
        height -= taken;
        busy = THREAD < taken;
        if (busy)
            next = unpack_visit(stack[height + THREAD]);
        if (THREAD == 0u)
            pushed[~round_index & 1] = 0u;
        synchronize();
        if (taken == 0u)
            break;
    }
}
