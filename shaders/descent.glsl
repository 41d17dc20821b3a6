// The descent, for a whole group: every thread takes cells of any shape from one shared stack, so a
// box that fills the screen keeps them all busy.
#include "hiz.glsl"
#include "job.glsl"

#define LANES uint(DESCENT_THREADS)
#define SHAPES (LANES / 4u) // at most, since each starts from 2x2 cells
#define STACK_SIZE (6u * LANES)
// After this many rounds, what is still open counts as visible.
#define ROUND_BUDGET 256
// The same for all of a group's batches, since llvmpipe silently ends loops that run too long. Only
// in a tree can there be enough of them.
int spare_rounds = 8192;

shared hiz_bounds shape_bounds[SHAPES];
shared hiz_planes shape_planes[3u * SHAPES];
shared bool shape_seen[SHAPES];
shared uint stack[STACK_SIZE];
shared uint pushed[2]; // by alternate rounds, so that one is reset while the other counts

struct visit {
    uint shape;
    int level;
    ivec2 cell;
};

uint pack_visit(uint shape, int level, ivec2 cell)
{
    return shape << 26 | uint((level - 1) << 22 | cell.y << 11 | cell.x);
}

visit unpack_visit(uint word)
{
    return visit(word >> 26, int(word >> 22 & 15u) + 1, ivec2(uvec2(word, word >> 11) & 2047u));
}

// The fewer the shapes, the finer the cells that the threads can start from.
bool first_visit(uint shape_count, out visit root)
{
    int doublings = hiz_highest_bit(LANES / shape_count) / 2;
    root.shape = min(THREAD >> (2 * doublings), shape_count - 1u);
    ivec4 pixels = shape_bounds[root.shape].pixels;
    root.level = hiz_root_level(pixels, doublings);
    ivec2 offset = ivec2(THREAD, THREAD >> doublings) & ((1 << doublings) - 1);
    root.cell = (pixels.xy >> root.level) + offset;
    return THREAD >> (2 * doublings) < shape_count &&
           all(lessThanEqual(root.cell, pixels.zw >> root.level));
}

void make_visit(visit cell, int layer, int round_index, uint height)
{
    hiz_children children = hiz_children_of(shape_bounds[cell.shape], layer, cell.level, cell.cell);
    for (uint axis = 0u; axis < 3u; axis++)
        hiz_cut(children, shape_planes[3u * cell.shape + axis]);
    uint open = hiz_judge_children(children, cell.level);
    if (open == 0u)
        return;
    if (open == HIZ_SEEN || round_index >= ROUND_BUDGET || (IS_IN_TREE && spare_rounds <= 0)) {
        shape_seen[cell.shape] = true;
        return;
    }
    uint at = height + atomicAdd(pushed[round_index & 1], uint(hiz_bit_count(open)));
    for (int child = 0; child < 4; child++) {
        if ((open >> child & 1u) == 0u)
            continue;
        if (at < STACK_SIZE)
            stack[at++] = pack_visit(cell.shape, cell.level - 1, hiz_child(cell.cell, child));
        else
            shape_seen[cell.shape] = true;
    }
}

// Sets shape_seen for the first `shape_count` shapes, which their threads have just written.
void descend_together(uint shape_count, int layer)
{
    if (THREAD < shape_count)
        shape_seen[THREAD] = false;
    if (THREAD < 2u)
        pushed[THREAD] = 0u;
    synchronize();

    visit next;
    bool busy = first_visit(shape_count, next);
    uint height = 0u;
    for (int round_index = 0;; round_index++, spare_rounds--) {
        if (busy && !shape_seen[next.shape])
            make_visit(next, layer, round_index, height);
        synchronize();

        height = min(height + pushed[round_index & 1], STACK_SIZE);
        // Take fewer as the stack fills, to leave room for their children's children.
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
