/* hiz_pyramid_check() must accept the right conventions, and name each wrong one. */
#include "tests/diagnostics/courtyard.h"

enum { NO_GROUND_BOX = YARD_OBJECTS, WITH_GROUND_BOX, WITH_HUGE_BOX };

/* Fills the fields that are not given with OpenGL's defaults. */
static hiz_conventions completed(hiz_conventions given)
{
    given.struct_size = sizeof given;
    given.depth = given.depth ? given.depth : gl_conventions.depth;
    given.clip = given.clip ? given.clip : gl_conventions.clip;
    given.matrix_layout = given.matrix_layout ? given.matrix_layout : gl_conventions.matrix_layout;
    return given;
}

#define REVERSED .depth = HIZ_DEPTH_REVERSED, .clip = HIZ_CLIP_ZERO_TO_ONE
#define LOG(a, b) .encoding = HIZ_ENCODING_LOG, .encoding_range = {a, b}
#define LINEAR(a, b) .encoding = HIZ_ENCODING_LINEAR, .encoding_range = {a, b}

static hiz_pyramid *build(hiz_pyramid_desc desc, const float *depths, const matrix *world_to_clip,
                          const double *origin)
{
    desc.width = YARD_WIDTH;
    desc.height = YARD_HEIGHT;
    hiz_pyramid *pyramid = make_pyramid(desc);
    assert_ok(hiz_pyramid_rebuild(
        pyramid, HIZ_DESC(hiz_rebuild_desc, .world_to_clip = world_to_clip->m, .origin = origin,
                          .source = HIZ_DESC(hiz_depth_source, .kind = HIZ_SOURCE_MEMORY,
                                             .memory = depths))));
    return pyramid;
}

static hiz_pyramid *build_misstated(const courtyard *yard, hiz_conventions drawn,
                                    hiz_conventions stated)
{
    drawn = completed(drawn);
    stated = completed(stated);
    const matrix world_to_clip = courtyard_matrix(yard, &drawn, NULL);
    return build((hiz_pyramid_desc){.conventions = &stated}, courtyard_depth(yard, &drawn),
                 &world_to_clip, NULL);
}

static hiz_status check_objects(hiz_pyramid *pyramid, hiz_objects objects)
{
    objects.struct_size = sizeof objects;
    return hiz_pyramid_check(pyramid, HIZ_DESC(hiz_check_desc, .objects = &objects));
}

static hiz_status check(hiz_pyramid *pyramid, const courtyard *yard, uint32_t count)
{
    return check_objects(
        pyramid,
        (hiz_objects){.count = count, .bounds = HIZ_DESC(hiz_array, .memory = yard->boxes)});
}

#define assert_mismatch(call, words) assert_refused(call, HIZ_ERROR_MISMATCH, words)

typedef struct {
    hiz_conventions drawn, stated;
    const char *fix;
} mistake;

/* Tries each mistake three times: with no box for the ground, with a box for everything, and with
 * an extra box around the whole scene. */
static void assert_each_named(const mistake *mistakes, size_t count, uint32_t options)
{
    for (size_t i = 0; i < count; i++) {
        const size_t mark = release_mark();
        const courtyard *yard = make_courtyard(environment_number("HIZ_TEST_SEED", 1) + i, options);
        hiz_pyramid *right = build_misstated(yard, mistakes[i].drawn, mistakes[i].drawn);
        hiz_pyramid *wrong = build_misstated(yard, mistakes[i].drawn, mistakes[i].stated);
        for (uint32_t boxes = NO_GROUND_BOX; boxes <= WITH_HUGE_BOX; boxes++) {
            assert_ok(check(right, yard, boxes));
            assert_mismatch(check(wrong, yard, boxes), mistakes[i].fix);
        }
        release_since(mark);
    }
}

static void a_wrong_flip_or_clip_range_is_named(void **state)
{
    (void)state;
    static const mistake mistakes[] = {
        {{.flags = HIZ_VIEW_FLIP_Y}, {0}, ": add HIZ_VIEW_FLIP_Y to conventions.flags."},
        {{REVERSED},
         {REVERSED, .flags = HIZ_VIEW_FLIP_Y},
         ": remove HIZ_VIEW_FLIP_Y from conventions.flags."},
        {{.clip = HIZ_CLIP_ZERO_TO_ONE}, {0}, ": set conventions.clip to HIZ_CLIP_ZERO_TO_ONE."},
        {{0}, {.clip = HIZ_CLIP_ZERO_TO_ONE}, ": set conventions.clip to HIZ_CLIP_NEG_ONE_TO_ONE."},
        {{REVERSED, .flags = HIZ_VIEW_FLIP_Y},
         {.depth = HIZ_DEPTH_REVERSED},
         "HIZ_CLIP_ZERO_TO_ONE, and add HIZ_VIEW_FLIP_Y"}};
    assert_each_named(mistakes, COUNT_OF(mistakes), 0);
}

/* The camera is orthographic because a rebuild already refuses these mistakes in perspective. */
static void an_orthographic_direction_or_layout_is_named(void **state)
{
    (void)state;
    static const mistake mistakes[] = {
        {{.depth = HIZ_DEPTH_REVERSED}, {0}, ": set conventions.depth to HIZ_DEPTH_REVERSED"},
        {{0}, {.depth = HIZ_DEPTH_REVERSED}, ": set conventions.depth to HIZ_DEPTH_STANDARD"}};
    assert_each_named(mistakes, COUNT_OF(mistakes), YARD_ORTHOGRAPHIC);

    /* Relative to `middle` the matrix has no translation, so its transpose is orthographic too. */
    const courtyard *yard = make_courtyard(3, YARD_ORTHOGRAPHIC);
    const hiz_conventions by_rows =
        completed((hiz_conventions){.matrix_layout = HIZ_MATRIX_ROW_MAJOR});
    double middle[3];
    for (int axis = 0; axis < 3; axis++)
        middle[axis] = yard->eye[axis] + yard->axes[2][axis] * (YARD_NEAR + YARD_FAR) / 2;
    const matrix world_to_clip = courtyard_matrix(yard, &by_rows, middle);
    hiz_pyramid *pyramid =
        build((hiz_pyramid_desc){0}, courtyard_depth(yard, &by_rows), &world_to_clip, middle);
    assert_mismatch(check(pyramid, yard, WITH_HUGE_BOX),
                    ": set conventions.matrix_layout to HIZ_MATRIX_ROW_MAJOR.");
}

static void a_wrong_encoding_is_named(void **state)
{
    (void)state;
    static const mistake mistakes[] = {
        {{LOG(0, YARD_FAR)}, {0}, ": set conventions.encoding to HIZ_ENCODING_LOG"},
        {{REVERSED, LOG(0, 1e5F)}, {REVERSED}, ": set conventions.encoding to HIZ_ENCODING_LOG"},
        {{LINEAR(YARD_NEAR, YARD_FAR)}, {0}, ": set conventions.encoding to HIZ_ENCODING_LINEAR"},
        {{LINEAR(0, 500)}, {LOG(0, 500)}, ": set conventions.encoding to HIZ_ENCODING_LINEAR."},
        {{0}, {LOG(0, YARD_FAR)}, ": set conventions.encoding to HIZ_ENCODING_PROJECTED."}};
    assert_each_named(mistakes, COUNT_OF(mistakes), 0);
}

static void a_wrong_range_is_estimated(void **state)
{
    (void)state;
    static const hiz_conventions pairs[][2] = {
        {{LINEAR(5, 700)}, {LINEAR(0, 100)}},
        {{REVERSED, LINEAR(350, 0)}, {REVERSED, LINEAR(90, 0)}},
        {{LOG(0, 3000)}, {LOG(0, 1e6F)}}};
    const courtyard *yard = make_courtyard(4, 0);
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        assert_mismatch(
            check(build_misstated(yard, pairs[i][0], pairs[i][1]), yard, WITH_GROUND_BOX),
            ": set conventions.encoding_range to about (");
        char *rest = NULL;
        const double a = strtod(strchr(hiz_context_message(fixture.context), '(') + 1, &rest);
        const double length = strtod(rest + 1, NULL) - a;
        const float *range = pairs[i][0].encoding_range;
        assert_true(fabs(length / (range[1] - range[0]) - 1) < 0.25);
    }
}

static void a_stray_or_missing_origin_or_view_matrix_is_named(void **state)
{
    (void)state;
    const courtyard *yard = make_courtyard(5, 0);
    const float *depths = courtyard_depth(yard, &gl_conventions);
    const matrix absolute = courtyard_matrix(yard, &gl_conventions, NULL);
    const matrix relative = courtyard_matrix(yard, &gl_conventions, yard->eye);
    const matrix projection = courtyard_projection();
    const hiz_pyramid_desc desc = {0};
    assert_ok(check(build(desc, depths, &relative, yard->eye), yard, WITH_GROUND_BOX));
    assert_mismatch(check(build(desc, depths, &absolute, yard->eye), yard, WITH_HUGE_BOX),
                    ": leave the rebuild's origin NULL");
    assert_mismatch(check(build(desc, depths, &relative, NULL), yard, WITH_GROUND_BOX),
                    "pass its position as the rebuild's origin");
    assert_mismatch(check(build(desc, depths, &projection, NULL), yard, WITH_GROUND_BOX),
                    "a projection without its view matrix");
}

static void depth_of_other_objects_fits_nothing(void **state)
{
    (void)state;
    const courtyard *yard = make_courtyard(6, YARD_NO_GROUND);
    courtyard *other = make_courtyard(7, 0);
    hiz_pyramid *pyramid = build_misstated(yard, gl_conventions, gl_conventions);
    assert_mismatch(check(pyramid, other, NO_GROUND_BOX), "no other conventions fit. Check that");
    assert_mismatch(check(pyramid, other, 0), "No object is in view");
}

static void blank_depth_is_named_only_with_objects_in_view(void **state)
{
    (void)state;
    const courtyard *yard = make_courtyard(8, 0);
    const matrix world_to_clip = courtyard_matrix(yard, &gl_conventions, NULL);
    float *depths = scratch(YARD_PIXELS, sizeof *depths);
    hiz_pyramid *pyramid = NULL;
    for (int halves = 0; halves <= 2; halves++) {
        for (int i = 0; i < YARD_PIXELS; i++)
            depths[i] = 0.5F * halves;
        pyramid = build((hiz_pyramid_desc){0}, depths, &world_to_clip, NULL);
        assert_mismatch(check(pyramid, yard, WITH_GROUND_BOX), "the depth is blank");
    }
    assert_ok(check(pyramid, yard, 0));

    const hiz_conventions distances = {LINEAR(0, 1)};
    assert_mismatch(check(build_misstated(yard, distances, gl_conventions), yard, WITH_GROUND_BOX),
                    "HIZ_ENCODING_LINEAR");
}

static void distances_must_be_cleared_to_far(void **state)
{
    (void)state;
    const courtyard *yard = make_courtyard(9, 0);
    const hiz_conventions distances = completed((hiz_conventions){LINEAR(0, 1)});
    const hiz_pyramid_desc desc = {.conventions = &distances};
    const matrix world_to_clip = courtyard_matrix(yard, &distances, NULL);
    float *cleared_to_far = scratch(YARD_PIXELS, sizeof(float)),
          *cleared_to_zero = scratch(YARD_PIXELS, sizeof(float));
    for (int i = 0; i < YARD_PIXELS; i++) {
        cleared_to_far[i] = fmin(yard->distances[i], YARD_FAR);
        cleared_to_zero[i] = isinf(yard->distances[i]) ? 0 : yard->distances[i];
    }
    assert_ok(check(build(desc, cleared_to_far, &world_to_clip, NULL), yard, WITH_GROUND_BOX));
    assert_mismatch(
        check(build(desc, cleared_to_zero, &world_to_clip, NULL), yard, WITH_GROUND_BOX),
        "clear the depth to far");
}

static void every_kind_of_pyramid_is_checked(void **state)
{
    (void)state;
    static const hiz_pyramid_desc kinds[] = {
        {.block_size = 4},
        {.block_size = 1, .extremes = HIZ_EXTREME_NEAREST},
        {.kind = HIZ_KIND_NBUFFER, .block_size = 2, .max_square = 4}};
    const courtyard *yard = make_courtyard(10, 0);
    const hiz_conventions flipped = completed((hiz_conventions){.flags = HIZ_VIEW_FLIP_Y});
    const matrix world_to_clip = courtyard_matrix(yard, &gl_conventions, NULL);
    float *depths = scratch(2 * YARD_PIXELS, sizeof *depths);
    memcpy(depths, courtyard_depth(yard, &gl_conventions), YARD_PIXELS * sizeof *depths);
    memcpy(depths + YARD_PIXELS, courtyard_depth(yard, &flipped), YARD_PIXELS * sizeof *depths);
    const hiz_objects *objects = HIZ_DESC(hiz_objects, .count = WITH_GROUND_BOX,
                                          .bounds = HIZ_DESC(hiz_array, .memory = yard->boxes));
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        hiz_pyramid_desc desc = kinds[i];
        desc.view_count = 2;
        hiz_pyramid *pyramid = build(desc, depths, (matrix[]){world_to_clip, world_to_clip}, NULL);
        assert_ok(hiz_pyramid_check(pyramid,
                                    HIZ_DESC(hiz_check_desc, .objects = objects, .view_mask = 1)));
        assert_mismatch(check_objects(pyramid, *objects), "view 1: other conventions");
    }
}

/* If the objects were misread, the check would reject the right pyramid or fail to diagnose the
 * flipped one. */
static void assert_objects_are_read(const courtyard *yard, hiz_objects objects)
{
    objects.count = YARD_OBJECTS;
    const hiz_conventions flipped = {.flags = HIZ_VIEW_FLIP_Y};
    assert_ok(check_objects(build_misstated(yard, flipped, flipped), objects));
    assert_mismatch(check_objects(build_misstated(yard, flipped, gl_conventions), objects),
                    ": add HIZ_VIEW_FLIP_Y to conventions.flags.");
}

static void every_shape_is_read_from_a_buffer(void **state)
{
    (void)state;
    const courtyard *yard = make_courtyard(11, YARD_ONLY_BALLS | YARD_NO_GROUND);
    float balls[YARD_OBJECTS][6];
    for (int i = 0; i < YARD_OBJECTS; i++) {
        for (int axis = 0; axis < 3; axis++) {
            balls[i][axis] = (yard->boxes[i].max[axis] - yard->boxes[i].min[axis]) / 2;
            balls[i][3 + axis] = yard->boxes[i].min[axis] + balls[i][axis];
        }
    }
    const hiz_array *bounds = HIZ_DESC(hiz_array, .buffer = make_buffer(balls, sizeof balls),
                                       .offset = 12, .stride = sizeof *balls);
    for (uint32_t shape = HIZ_SHAPE_CENTER_EXTENT; shape <= HIZ_SHAPE_SPHERE; shape++)
        assert_objects_are_read(
            yard, (hiz_objects){.bounds = bounds, .shape = shape, .second_offset = -12});
    assert_objects_are_read(
        yard, (hiz_objects){.bounds = bounds, .shape = HIZ_SHAPE_SPRITE, .sprite_size = 16});
}

static void transforms_indices_and_the_live_count_are_read(void **state)
{
    (void)state;
    const courtyard *yard = make_courtyard(12, YARD_ONLY_BALLS | YARD_NO_GROUND);
    box cubes[YARD_OBJECTS];
    uint32_t indices[YARD_OBJECTS];
    for (uint32_t layout = 1; layout <= HIZ_TRANSFORM_3X4_ROW_MAJOR; layout++) {
        const int rows = layout <= HIZ_TRANSFORM_4X4_ROW_MAJOR ? 4 : 3;
        float *table = scratch(YARD_OBJECTS, sizeof(float[16]));
        for (int i = 0; i < YARD_OBJECTS; i++) {
            const float *min = yard->boxes[i].min, r = (yard->boxes[i].max[0] - min[0]) / 2;
            const float turned[4][4] = {{0.6F * r, 0, 0.8F * r, min[0] + r},
                                        {0, r, 0, min[1]},
                                        {-0.8F * r, 0, 0.6F * r, min[2] + r},
                                        {0, 0, 0, 1}};
            cubes[i] = (box){{-1, 0, -1}, {1, 2, 1}};
            indices[i] = YARD_OBJECTS - 1 - i;
            for (int k = 0; k < 4 * rows; k++)
                table[indices[i] * 4 * rows + k] =
                    layout % 2 ? turned[k % rows][k / rows] : turned[k / 4][k % 4];
        }
        assert_objects_are_read(
            yard, (hiz_objects){.bounds = HIZ_DESC(hiz_array, .memory = cubes),
                                .transforms = HIZ_DESC(
                                    hiz_array,
                                    .buffer = make_buffer(table, YARD_OBJECTS * sizeof(float[16]))),
                                .transform_indices = HIZ_DESC(hiz_array, .memory = indices),
                                .transform_layout = layout,
                                .transform_count = YARD_OBJECTS});
    }

    hiz_pyramid *pyramid = build_misstated(yard, gl_conventions, gl_conventions);
    const GLuint counts = make_buffer((uint32_t[]){UINT32_MAX, 0}, sizeof(uint32_t[2]));
    hiz_array live_count = {.struct_size = sizeof live_count, .buffer = counts};
    const hiz_objects objects = {.count = YARD_OBJECTS,
                                 .bounds = HIZ_DESC(hiz_array, .memory = yard->boxes),
                                 .live_count = &live_count};
    assert_ok(check_objects(pyramid, objects));
    live_count.offset = sizeof(uint32_t);
    assert_mismatch(check_objects(pyramid, objects), "No object is in view");
}

static void bad_bounds_count_as_no_box(void **state)
{
    (void)state;
    courtyard *yard = make_courtyard(13, 0);
    yard->boxes[0].min[0] = NAN;
    yard->boxes[1].max[1] = INFINITY;
    yard->boxes[2].max[2] = -1000;
    yard->boxes[3] = (box){{-3e38F, -3e38F, -3e38F}, {3e38F, 3e38F, 3e38F}};
    assert_objects_are_read(yard,
                            (hiz_objects){.bounds = HIZ_DESC(hiz_array, .memory = yard->boxes)});
}

static void a_bad_call_is_refused(void **state)
{
    (void)state;
    const courtyard *yard = make_courtyard(14, 0);
    hiz_pyramid *pyramid = build_misstated(yard, gl_conventions, gl_conventions);
    assert_int_equal(check(NULL, yard, 1), HIZ_ERROR_INVALID);
    assert_refused(hiz_pyramid_check(pyramid, NULL), HIZ_ERROR_INVALID, "desc");
    assert_refused(hiz_pyramid_check(pyramid, HIZ_DESC(hiz_check_desc, .view_mask = 1)),
                   HIZ_ERROR_INVALID, "objects");
    assert_refused(hiz_pyramid_check(pyramid, HIZ_DESC(hiz_check_desc, .view_mask = 2)),
                   HIZ_ERROR_INVALID, "view_mask");
    assert_ok(hiz_pyramid_invalidate(pyramid));
    assert_refused(check(pyramid, yard, 1), HIZ_ERROR_INVALID, "not built");

    pyramid =
        build((hiz_pyramid_desc){0}, courtyard_depth(yard, &gl_conventions), &(matrix){{0}}, NULL);
    assert_mismatch(check(pyramid, yard, 1), "singular");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_wrong_flip_or_clip_range_is_named),
        TEST(an_orthographic_direction_or_layout_is_named),
        TEST(a_wrong_encoding_is_named),
        TEST(a_wrong_range_is_estimated),
        TEST(a_stray_or_missing_origin_or_view_matrix_is_named),
        TEST(depth_of_other_objects_fits_nothing),
        TEST(blank_depth_is_named_only_with_objects_in_view),
        TEST(distances_must_be_cleared_to_far),
        TEST(every_kind_of_pyramid_is_checked),
        TEST(every_shape_is_read_from_a_buffer),
        TEST(transforms_indices_and_the_live_count_are_read),
        TEST(bad_bounds_count_as_no_box),
        TEST(a_bad_call_is_refused),
    };
    return RUN_TESTS(tests);
}
