#include "lib/diagnostics/pinholes.h"

#include "lib/base/numbers.h"

#include <math.h>
#include <stdlib.h>

/* Several levels span more than one workgroup's tile, and every level has ragged edges. */
enum { WIDTH = 259, HEIGHT = 131, TILE_LEVEL = 6, TILE_SIZE = 1 << TILE_LEVEL };
enum { PINHOLES = 32, BOXES = 512, LARGEST_BOX = 40, ROUNDS = 4 };

/* x and y are pixels, and z is window depth. */
static const float pixels_to_clip[16] = {
    [0] = 2.0F / WIDTH, [5] = 2.0F / HEIGHT, [10] = 1, [12] = -1, [13] = -1, [15] = 1};

typedef struct {
    float min[3], max[3];
} test_box;

typedef struct {
    hiz_context *context;
    hiz_readback *readback;
    hiz_pyramid *pyramid;
    uint64_t random;
    int pinholes[PINHOLES][2];
    test_box boxes[BOXES];
    float depths[HEIGHT][WIDTH];
    float level[HEIGHT * WIDTH];
} pinhole_test;

static int random_below(pinhole_test *test, int limit)
{
    return (int)hiz_random_below(&test->random, limit);
}

/* Hardly two depths are alike, so a reduction that loses or misplaces any input shows. The farthest
 * lies in another tile in each round, so it cannot always be merged last. */
static void make_wall(pinhole_test *test, int round)
{
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            test->depths[y][x] = 0.25F + (float)random_below(test, 1 << 20) * 0x1p-22F;
    for (int i = 0; i < PINHOLES; i++) {
        int *at = test->pinholes[i];
        at[0] = random_below(test, WIDTH);
        at[1] = random_below(test, HEIGHT);
        if (i == PINHOLES - 1) {
            at[0] = round % 2 * (TILE_SIZE + TILE_SIZE / 2) + at[0] % (TILE_SIZE / 2);
            at[1] = round / 2 * (TILE_SIZE + TILE_SIZE / 2) + at[1] % (TILE_SIZE / 2);
        }
        test->depths[at[1]][at[0]] = 0.875F + (float)i / (8 * PINHOLES);
    }
}

/* All lie behind the wall. Every other one covers a pinhole, and the rest are small. */
static void make_boxes(pinhole_test *test)
{
    for (int i = 0; i < BOXES; i++) {
        test_box *made = &test->boxes[i];
        bool is_at_pinhole = i % 2;
        int largest = is_at_pinhole ? 1 + random_below(test, LARGEST_BOX) : 4;
        for (int axis = 0; axis < 2; axis++) {
            int size = 1 + random_below(test, largest);
            int first = is_at_pinhole
                            ? test->pinholes[i / 2 % PINHOLES][axis] - random_below(test, size)
                            : random_below(test, axis ? HEIGHT : WIDTH);
            made->min[axis] = (float)first + 0.25F;
            made->max[axis] = (float)(first + size) - 0.25F;
        }
        made->min[2] = 0.625F;
        made->max[2] = 0.75F;
    }
}

static bool is_near_pinhole(const pinhole_test *test, const test_box *bounds, float distance)
{
    for (int i = 0; i < PINHOLES; i++) {
        float x = (float)test->pinholes[i][0] + 0.5F, y = (float)test->pinholes[i][1] + 0.5F;
        if (x >= bounds->min[0] - distance && x <= bounds->max[0] + distance &&
            y >= bounds->min[1] - distance && y <= bounds->max[1] + distance)
            return true;
    }
    return false;
}

/* A box that is close to a pinhole may be kept or hidden, so it is not judged. */
static hiz_status check_boxes(const pinhole_test *test, uint32_t precision, const char *name)
{
    const hiz_objects *objects =
        HIZ_DESC(hiz_objects, .count = BOXES, .bounds = HIZ_DESC(hiz_array, .memory = test->boxes));
    HIZ_TRY(hiz_query_aabbs(
        test->pyramid, HIZ_DESC(hiz_query_desc, .precision = precision, .objects = objects,
                                .outputs = HIZ_DESC(hiz_outputs, .readback = test->readback))));
    hiz_ticket ticket = {.struct_size = sizeof ticket};
    HIZ_TRY(hiz_readback_wait(test->readback, UINT64_MAX, &ticket));
    for (int i = 0; i < BOXES; i++) {
        bool is_kept = ticket.results[i];
        if (is_kept != is_near_pinhole(test, &test->boxes[i], is_kept ? 16 : 0))
            return HIZ_FAIL(test->context, HIZ_ERROR_DRIVER,
                            "self-test: a %s query %s; run without culling on this driver", name,
                            is_kept ? "kept a box behind a wall"
                                    : "hid a box that shows through a pinhole");
    }
    return HIZ_OK;
}

static float farthest_in(const pinhole_test *test, uint32_t level, uint32_t column, uint32_t row)
{
    float farthest = 0;
    for (uint32_t y = row << level; y < hiz_min((row + 1) << level, HEIGHT); y++)
        for (uint32_t x = column << level; x < hiz_min((column + 1) << level, WIDTH); x++)
            farthest = fmaxf(farthest, test->depths[y][x]);
    return farthest;
}

static hiz_status check_level(pinhole_test *test, uint32_t level)
{
    HIZ_TRY(hiz_pyramid_read_level(test->pyramid,
                                   HIZ_DESC(hiz_level_desc, .level = level, .depths = test->level,
                                            .capacity = WIDTH * HEIGHT)));
    uint32_t columns = hiz_divide_up(WIDTH, 1U << level), rows = hiz_divide_up(HEIGHT, 1U << level);
    for (uint32_t i = 0; i < columns * rows; i++) {
        float farthest = farthest_in(test, level, i % columns, i / columns);
        if (test->level[i] != farthest)
            return HIZ_FAIL(test->context, HIZ_ERROR_DRIVER,
                            "self-test: level %u of a pyramid holds %g where the farthest depth is "
                            "%g; run without culling on this driver",
                            level, test->level[i], farthest);
    }
    return HIZ_OK;
}

static hiz_status rebuild_round(pinhole_test *test, int round)
{
    make_wall(test, round);
    return hiz_pyramid_rebuild(
        test->pyramid, HIZ_DESC(hiz_rebuild_desc, .world_to_clip = pixels_to_clip,
                                .source = HIZ_DESC(hiz_depth_source, .kind = HIZ_SOURCE_MEMORY,
                                                   .memory = &test->depths[0][0])));
}

static hiz_status replace_pyramid(pinhole_test *test, uint32_t block_size)
{
    hiz_pyramid_destroy(test->pyramid);
    return hiz_pyramid_create(test->context,
                              HIZ_DESC(hiz_pyramid_desc, .conventions = &hiz_self_test_conventions,
                                       .width = WIDTH, .height = HEIGHT, .block_size = block_size),
                              &test->pyramid);
}

static hiz_status run(pinhole_test *test)
{
    /* Only single pixels show the order in which the source was gathered. */
    HIZ_TRY(replace_pyramid(test, 1));
    HIZ_TRY(rebuild_round(test, 0));
    HIZ_TRY(check_level(test, 0));

    HIZ_TRY(replace_pyramid(test, 0));
    hiz_pyramid_info info = {.struct_size = sizeof info};
    HIZ_TRY(hiz_pyramid_get_info(test->pyramid, &info));
    HIZ_TRY(rebuild_round(test, 0));
    make_boxes(test);
    HIZ_TRY(check_boxes(test, HIZ_PRECISION_FAST, "FAST"));
    HIZ_TRY(check_boxes(test, HIZ_PRECISION_TIGHT, "TIGHT"));
    for (uint32_t level = info.first_level; level <= info.last_level; level++)
        HIZ_TRY(check_level(test, level));

    /* The coarse levels have too few texels for one image to try each of their inputs. */
    for (int round = 1; round < ROUNDS; round++) {
        HIZ_TRY(rebuild_round(test, round));
        HIZ_TRY(check_level(test, TILE_LEVEL + 1));
    }
    return HIZ_OK;
}

hiz_status hiz_test_pinholes(hiz_context *context, hiz_readback *readback)
{
    pinhole_test *test = calloc(1, sizeof *test);
    if (!test)
        return HIZ_FAIL(context, HIZ_ERROR_MEMORY, "out of memory for the self-test's images");
    test->context = context;
    test->readback = readback;
    hiz_status status = run(test);
    hiz_pyramid_destroy(test->pyramid);
    free(test);
    return status;
}
