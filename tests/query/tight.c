/* At TIGHT, a box's answer does not depend on the others in its query. */
#include "shaders/query/parameters.h"
#include "tests/support/wall_scene.h"

enum { FULL_LOAD = 1024 * QUERY_THREADS };

/* On OpenGL ES, an index past 16 bits is truncated if it passes through a low-precision integer. */
static void a_box_gets_the_same_answer_at_every_index(void **state)
{
    (void)state;
    enum { DISTINCT = 4099 };
    rng r = {3};
    const box *distinct = random_boxes(&r, DISTINCT);
    box *boxes = scratch(FULL_LOAD, sizeof *boxes);
    for (uint32_t i = 0; i < FULL_LOAD; i++)
        boxes[i] = distinct[i % DISTINCT];
    hiz_pyramid *pyramid = make_wall_pyramid();
    rebuild_from_image(pyramid, random_walls(&r, SCENE_SIZE, SCENE_SIZE), scene_matrix());
    const uint32_t *flags =
        query_boxes(pyramid, (hiz_query_desc){0}, boxes, FULL_LOAD, HIZ_RESULT_FLAG);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < FULL_LOAD; i++) {
        assert_int_equal(flags[i], flags[i % DISTINCT]);
        kept += flags[i];
    }
    assert_in_range(kept, FULL_LOAD / 20, FULL_LOAD * 3 / 4);
}

#define RAMP_START 0.25F

/* Builds the depth of the plane z = RAMP_START, under a matrix that makes it recede to the right by
 * 0.5. A hole is one far pixel, in the given row of the first column. */
static hiz_pyramid *make_ramp(uint32_t size, int hole_row)
{
    const float slope = 0.5F / (float)size;
    const image picture = make_image(size, size, 1);
    for (uint32_t x = 0; x < size; x++)
        fill_rectangle(picture, x, 0, 1, size, RAMP_START + slope * ((float)x + 0.5F));
    if (hole_row >= 0)
        fill_rectangle(picture, 0, hole_row, 1, 1, 1);
    matrix sheared = pixel_matrix(size, size);
    sheared.m[2] = slope * sheared.m[10];
    hiz_pyramid *pyramid = make_pyramid((hiz_pyramid_desc){.width = size, .height = size});
    rebuild_from_image(pyramid, picture, &sheared);
    return pyramid;
}

/* Only the finest cells can tell that this plate lies behind the ramp. */
static box plate_behind_ramp(uint32_t size, float height)
{
    return (box){{0, 0, RAMP_START + 1.25F / (float)size}, {(float)size, height, 0.3F}};
}

static uint32_t count_kept_copies(hiz_pyramid *pyramid, box plate, uint32_t count)
{
    box *boxes = scratch(count, sizeof *boxes);
    for (uint32_t i = 0; i < count; i++)
        boxes[i] = plate;
    const uint32_t *flags =
        query_boxes(pyramid, (hiz_query_desc){0}, boxes, count, HIZ_RESULT_FLAG);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        kept += flags[i];
    return kept;
}

static void identical_plates_that_fill_the_screen_get_one_answer(void **state)
{
    (void)state;
    enum { SIZE = 128 };
    const box plate = plate_behind_ramp(SIZE, SIZE);
    hiz_pyramid *whole = make_ramp(SIZE, -1), *holed = make_ramp(SIZE, 0);
    const uint32_t counts[] = {1, 64, 1100};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        assert_int_equal(count_kept_copies(whole, plate, counts[i]), 0);
        assert_int_equal(count_kept_copies(holed, plate, counts[i]), counts[i]);
    }
}

/* The taller plates need more cells than a descent may visit, so they are kept. */
static void the_budget_ends_at_the_same_plate_alone_and_together(void **state)
{
    (void)state;
    enum { SIZE = 1024, COUNT = 16 };
    hiz_pyramid *pyramid = make_ramp(SIZE, -1);
    box plates[COUNT];
    for (uint32_t i = 0; i < COUNT; i++)
        plates[i] = plate_behind_ramp(SIZE, (float)(i + 1) * SIZE / COUNT);
    /* Empty boxes in between put all plates into the first of the interleaved workgroups. */
    box *boxes = scratch(FULL_LOAD, sizeof *boxes);
    memcpy(boxes, plates, sizeof plates);
    const uint32_t *together =
        query_boxes(pyramid, (hiz_query_desc){0}, boxes, FULL_LOAD, HIZ_RESULT_FLAG);
    for (uint32_t i = 0; i < COUNT; i++)
        assert_int_equal(together[i], count_kept_copies(pyramid, plates[i], 1));
    assert_false(together[COUNT / 4]);
    assert_true(together[COUNT - 1]);
}

/* This comes close to the number of loop iterations after which llvmpipe stops in silence. */
static void a_workgroup_with_only_the_hardest_boxes_finishes_them_all(void **state)
{
    (void)state;
    enum { SIZE = 1024, RUN = 1 << QUERY_LOG2_LONG_RUN, WORKGROUPS = FULL_LOAD / QUERY_THREADS };
    box *boxes = scratch(FULL_LOAD, sizeof *boxes);
    for (uint32_t i = 0; i < FULL_LOAD; i++)
        if (i / RUN % WORKGROUPS == 0)
            boxes[i] = plate_behind_ramp(SIZE, 704);
    for (int hole_row = -1; hole_row < 1; hole_row++) {
        const uint32_t *flags = query_boxes(make_ramp(SIZE, hole_row), (hiz_query_desc){0}, boxes,
                                            FULL_LOAD, HIZ_RESULT_FLAG);
        for (uint32_t i = 0; i < FULL_LOAD; i++)
            if (i / RUN % WORKGROUPS == 0)
                assert_int_equal(flags[i], hole_row == 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_box_gets_the_same_answer_at_every_index),
        TEST(identical_plates_that_fill_the_screen_get_one_answer),
        TEST(the_budget_ends_at_the_same_plate_alone_and_together),
        TEST(a_workgroup_with_only_the_hardest_boxes_finishes_them_all),
    };
    return RUN_TESTS(tests);
}
