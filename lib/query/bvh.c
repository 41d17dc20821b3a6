#include "lib/query/bvh.h"

#include "lib/base/numbers.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FAN_OUT = 1 << BVH_LOG2_FAN_OUT, AXIS_BITS = 20, DIGIT_BITS = 10 };

typedef struct {
    double low[3], high[3];
} extent;

typedef struct {
    uint64_t code;
    uint32_t object;
} sort_key;

static extent empty_extent(void)
{
    return (extent){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

hiz_bvh hiz_bvh_plan(uint32_t object_count)
{
    hiz_bvh bvh = {0};
    for (uint32_t level = 0; level < HIZ_BVH_LEVELS; level++) {
        bvh.counts[level] =
            level == HIZ_LEAVES ? object_count : hiz_divide_up(bvh.counts[level - 1], FAN_OUT);
        bvh.starts[level + 1] = bvh.starts[level] + bvh.counts[level];
    }
    return bvh;
}

static hiz_node read_leaf(const hiz_object_set *objects, const void *bounds, uint32_t object)
{
    const char *element = (const char *)bounds + (size_t)object * objects->bounds.view.stride;
    hiz_node leaf = {.object = object};
    memcpy(leaf.first, element + objects->bounds.first_part, sizeof leaf.first);
    memcpy(leaf.second, element + objects->bounds.second_part,
           objects->bounds.shape == HIZ_SHAPE_SPHERE ? sizeof(float) : sizeof leaf.second);
    return leaf;
}

/* False if the bounds are invalid. */
static bool measure(const hiz_node *node, uint32_t shape, extent *box)
{
    bool is_valid = true;
    for (int axis = 0; axis < 3; axis++) {
        double first = node->first[axis];
        double second = node->second[shape == HIZ_SHAPE_SPHERE ? 0 : axis];
        box->low[axis] = shape == HIZ_SHAPE_MIN_MAX ? first : first - second;
        box->high[axis] = shape == HIZ_SHAPE_MIN_MAX ? second : first + second;
        is_valid = is_valid && second >= (shape == HIZ_SHAPE_MIN_MAX ? first : 0) &&
                   box->low[axis] > -FLT_MAX && box->high[axis] < FLT_MAX;
    }
    return is_valid;
}

static void enclose(extent *all, const extent *box)
{
    for (int axis = 0; axis < 3; axis++) {
        all->low[axis] = box->low[axis] < all->low[axis] ? box->low[axis] : all->low[axis];
        all->high[axis] = box->high[axis] > all->high[axis] ? box->high[axis] : all->high[axis];
    }
}

/* Puts two zeros after each bit. */
static uint64_t spread_bits(uint64_t bits)
{
    bits = (bits | bits << 32) & 0x001f00000000ffffU;
    bits = (bits | bits << 16) & 0x001f0000ff0000ffU;
    bits = (bits | bits << 8) & 0x100f00f00f00f00fU;
    bits = (bits | bits << 4) & 0x10c30c30c30c30c3U;
    return (bits | bits << 2) & 0x1249249249249249U;
}

/* False if the bounds are invalid. */
static bool find_center(const hiz_object_set *objects, const void *bounds, uint32_t object,
                        extent *center)
{
    hiz_node leaf = read_leaf(objects, bounds, object);
    bool is_valid = measure(&leaf, objects->bounds.shape, center);
    for (int axis = 0; axis < 3; axis++)
        center->low[axis] = center->high[axis] = (center->low[axis] + center->high[axis]) / 2;
    return is_valid;
}

/* Morton codes on a grid that spans these objects' centres. Invalid objects get code 0. */
static void assign_codes(const hiz_object_set *objects, const void *bounds, sort_key *keys,
                         uint32_t count)
{
    extent all = empty_extent(), center;
    for (uint32_t i = 0; i < count; i++)
        if (find_center(objects, bounds, keys[i].object, &center))
            enclose(&all, &center);
    /* One scale for all axes, so that a flat world is not cut into layers. */
    double side = FLT_MIN;
    for (int axis = 0; axis < 3; axis++)
        side = fmax(side, all.high[axis] - all.low[axis]);
    double scale = ((1 << AXIS_BITS) - 2) / side;

    for (uint32_t i = 0; i < count; i++) {
        bool is_valid = find_center(objects, bounds, keys[i].object, &center);
        keys[i].code = 0;
        for (int axis = 0; is_valid && axis < 3; axis++)
            keys[i].code |= spread_bits(1 + (uint64_t)((center.low[axis] - all.low[axis]) * scale))
                            << axis;
    }
}

/* A radix sort. Its number of passes is even, so the result is back in `keys`. */
static void sort_by_code(sort_key *keys, sort_key *spare, uint32_t count)
{
    enum { DIGITS = 1 << DIGIT_BITS };
    for (int shift = 0; shift < 3 * AXIS_BITS; shift += DIGIT_BITS) {
        uint32_t next[DIGITS + 1] = {0};
        for (uint32_t i = 0; i < count; i++)
            next[(keys[i].code >> shift) % DIGITS + 1]++;
        for (int digit = 1; digit < DIGITS; digit++)
            next[digit] += next[digit - 1];
        for (uint32_t i = 0; i < count; i++)
            spare[next[(keys[i].code >> shift) % DIGITS]++] = keys[i];
        sort_key *sorted = spare;
        spare = keys;
        keys = sorted;
    }
}

/* A far outlier makes the grid so coarse that many objects share a cell. Those are sorted again, on
 * a grid of their own. Each grid is 2^20 times finer, so the recursion ends within 14 levels. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static void sort_along_curve(const hiz_object_set *objects, const void *bounds, sort_key *keys,
                             sort_key *spare, uint32_t count)
{
    assign_codes(objects, bounds, keys, count);
    sort_by_code(keys, spare, count);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && keys[end].code == keys[first].code)
            end++;
        if (end - first > FAN_OUT && end - first < count)
            sort_along_curve(objects, bounds, keys + first, spare, end - first);
    }
}

/* A parent of an invalid node is invalid itself, and so is always visible. */
static hiz_node bound_children(const hiz_node *children, uint32_t count, uint32_t shape)
{
    extent all = empty_extent(), box;
    for (uint32_t i = 0; i < count; i++) {
        if (!measure(&children[i], shape, &box))
            return (hiz_node){.first = {NAN}};
        enclose(&all, &box);
    }
    hiz_node parent = {0};
    for (int axis = 0; axis < 3; axis++) {
        parent.first[axis] = nextafterf((float)all.low[axis], -INFINITY);
        parent.second[axis] = nextafterf((float)all.high[axis], INFINITY);
    }
    return parent;
}

bool hiz_bvh_build(const hiz_bvh *bvh, const hiz_object_set *objects, const void *bounds,
                   hiz_node *nodes)
{
    sort_key *keys = calloc(2 * (size_t)objects->count, sizeof *keys);
    if (!keys)
        return false;
    for (uint32_t i = 0; i < objects->count; i++)
        keys[i].object = i;
    sort_along_curve(objects, bounds, keys, keys + objects->count, objects->count);
    for (uint32_t i = 0; i < objects->count; i++)
        nodes[i] = read_leaf(objects, bounds, keys[i].object);
    free(keys);

    for (uint32_t level = HIZ_BRANCHES; level < HIZ_BVH_LEVELS; level++) {
        const hiz_node *below = nodes + bvh->starts[level - 1];
        for (uint32_t i = 0; i < bvh->counts[level]; i++)
            nodes[bvh->starts[level] + i] = bound_children(
                below + i * FAN_OUT, hiz_min(bvh->counts[level - 1] - i * FAN_OUT, FAN_OUT),
                level == HIZ_BRANCHES ? objects->bounds.shape : HIZ_SHAPE_MIN_MAX);
    }
    return true;
}
