/* Tests the pyramid traversal of a TIGHT query when every workgroup is fully loaded. */
#include "shaders/query/parameters.h"
#include "tests/support/wall_scene.h"

enum { FULL_LOAD = TIGHT_BUSY_WORKGROUPS * TIGHT_WORKGROUP_OBJECTS };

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

enum { RAMP_SIZE = 128 };
#define RAMP_START 0.25F
#define RAMP_SLOPE (0.5F / RAMP_SIZE)

/* Builds the depth of the plane z = RAMP_START, under a matrix that makes it recede to the
 * right. */
static hiz_pyramid *make_ramp(bool has_hole)
{
    const image picture = make_image(RAMP_SIZE, RAMP_SIZE, 1);
    for (uint32_t x = 0; x < RAMP_SIZE; x++)
        fill_rectangle(picture, x, 0, 1, RAMP_SIZE, RAMP_START + RAMP_SLOPE * ((float)x + 0.5F));
    fill_rectangle(picture, 0, 0, has_hole, has_hole, 1);
    matrix sheared = pixel_matrix(RAMP_SIZE, RAMP_SIZE);
    sheared.m[2] = RAMP_SLOPE * sheared.m[10];
    hiz_pyramid *pyramid =
        make_pyramid((hiz_pyramid_desc){.width = RAMP_SIZE, .height = RAMP_SIZE});
    rebuild_from_image(pyramid, picture, &sheared);
    return pyramid;
}

/* So many hard boxes overflow the workgroup's traversal stack. */
static void a_workgroup_with_only_hard_boxes_hides_none_that_show(void **state)
{
    (void)state;
    /* Only the finest cells can tell that this box lies behind the ramp. */
    const box hard = {{0, 0, RAMP_START + 2.5F * RAMP_SLOPE}, {RAMP_SIZE, RAMP_SIZE, 0.3F}};
    const box easy = {{8, 8, 0.4F}, {9, 9, 0.45F}};
    assert_false(query_boxes(make_ramp(false), (hiz_query_desc){0}, &hard, 1, HIZ_RESULT_FLAG)[0]);

    box *boxes = scratch(FULL_LOAD, sizeof *boxes);
    uint32_t *shows = scratch(FULL_LOAD, sizeof *shows);
    for (uint32_t i = 0; i < FULL_LOAD; i++) {
        shows[i] = (i >> TIGHT_LOG2_LONG_RUN) % TIGHT_BUSY_WORKGROUPS == 0;
        boxes[i] = shows[i] ? hard : easy;
    }
    const uint32_t *flags =
        query_boxes(make_ramp(true), (hiz_query_desc){0}, boxes, FULL_LOAD, HIZ_RESULT_FLAG);
    for (uint32_t i = 0; i < FULL_LOAD; i++)
        assert_int_equal(flags[i], shows[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_box_gets_the_same_answer_at_every_index),
        TEST(a_workgroup_with_only_hard_boxes_hides_none_that_show),
    };
    return RUN_TESTS(tests);
}
