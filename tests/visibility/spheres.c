/* A sphere is tested as a sphere. Each case is a pair: one just shows, and one is just hidden,
 * although any cube around it would show. */
#include "tests/support/algebra.h"
#include "tests/support/wall_scene.h"

enum { SIZE = 256, HOLE_X = 200, HOLE_Y = 90 };

static float depth_at(double distance)
{
    const matrix camera = perspective_matrix();
    return (float)(0.5 + 0.5 * (camera.m[14] / distance - camera.m[10]));
}

/* Builds a pyramid of a wall that has one hole, a pixel wide. */
static hiz_pyramid *make_pinhole(const matrix *camera, float wall_depth, float hole_depth)
{
    const image picture = make_image(SIZE, SIZE, wall_depth);
    fill_rectangle(picture, HOLE_X, HOLE_Y, 1, 1, hole_depth);
    hiz_pyramid *pyramid =
        make_pyramid((hiz_pyramid_desc){.width = SIZE, .height = SIZE, .block_size = 1});
    rebuild_from_image(pyramid, picture, camera);
    return pyramid;
}

static hiz_pyramid *make_empty_view(void)
{
    const matrix camera = perspective_matrix();
    return make_pinhole(&camera, 1, 1);
}

/* The point that the hole shows at this distance. */
static dvec4 behind_hole(double distance)
{
    return (dvec4){{distance * ((2 * HOLE_X + 1.0) / SIZE - 1),
                    distance * ((2 * HOLE_Y + 1.0) / SIZE - 1), -distance}};
}

/* Two spheres about one centre, the first a little larger than `radius` and the second smaller. */
static const hiz_objects *pair_about(dvec4 center, double radius)
{
    const double *at = center.at;
    const float spheres[][4] = {{at[0], at[1], at[2], 1.001 * radius},
                                {at[0], at[1], at[2], 0.99 * radius}};
    hiz_array *bounds = scratch(1, sizeof *bounds);
    *bounds = *ARRAY_OF(spheres);
    hiz_objects *objects = scratch(1, sizeof *objects);
    *objects = *HIZ_DESC(hiz_objects, .count = 2, .bounds = bounds, .shape = HIZ_SHAPE_SPHERE);
    return objects;
}

static void the_outline_is_round(void **state)
{
    (void)state;
    /* The last two spheres reach behind the eye. */
    const dvec4 centers[] = {{{0, 0, -8}},  {{9, 1, -9}},  {{2, -5, -7}},
                             {{7, -6, -6}}, {{8, -1, -1}}, {{5, -8, -1}}};
    const matrix camera = perspective_matrix();
    hiz_pyramid *pyramid = make_pinhole(&camera, depth_at(0.5), 1);
    for (size_t i = 0; i < COUNT_OF(centers); i++) {
        const dvec4 moment = cross(centers[i], unit(behind_hole(1)));
        const hiz_objects *pair = pair_about(centers[i], sqrt(dot(moment, moment)));
        assert_reasons(pyramid, "VO", .objects = pair);
        assert_reasons(pyramid, "VO", .hierarchy = make_hierarchy(pair));
    }
}

static void the_front_is_curved(void **state)
{
    (void)state;
    const dvec4 offsets[] = {{{0, 0, -2}}, {{2, 1, -1}}, {{-1, -2, -3}}, {{9, -2, 2}}};
    const matrix camera = perspective_matrix();
    hiz_pyramid *pyramid = make_pinhole(&camera, depth_at(0.5), depth_at(5));
    for (size_t i = 0; i < COUNT_OF(offsets); i++) {
        dvec4 center = behind_hole(5);
        for (int axis = 0; axis < 3; axis++)
            center.at[axis] += offsets[i].at[axis];
        assert_reasons(pyramid, "VO",
                       .objects = pair_about(center, sqrt(dot(offsets[i], offsets[i]))));
    }
}

static void the_rectangle_touches_the_sphere(void **state)
{
    (void)state;
    const double angle = atan2(5, 6), spread = asin(2 / hypot(5, 6));
    const double width = SIZE / 2.0 * (tan(angle + spread) - tan(angle - spread));
    assert_reasons(make_empty_view(), "VS", .objects = pair_about((dvec4){{5, 0, -6}}, 2),
                   .precision = HIZ_PRECISION_FAST, .min_size = (float)width);
}

static void the_frustum_touches_the_sphere(void **state)
{
    (void)state;
    const struct {
        dvec4 center;
        double radius;
    } cases[] = {{{{9, 2, -6}}, 3 * sqrt(0.5)},
                 {{{1, -9, -1}}, 8 * sqrt(0.5)},
                 {{{40, 30, -110}}, 10},
                 {{{0, 0, 2}}, 2.1}};
    hiz_pyramid *pyramid = make_empty_view();
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_reasons(pyramid, "VX", .objects = pair_about(cases[i].center, cases[i].radius),
                       .precision = HIZ_PRECISION_FAST);
}

static void a_transform_makes_an_ellipsoid(void **state)
{
    (void)state;
    /* The axes are 50 and 20 pixels long. The hole lies at 0.6 of one and 0.8 of the other. */
    const float x = HOLE_X + 0.5F - 0.6F * 40 + 0.8F * 12;
    const float y = HOLE_Y + 0.5F - 0.6F * 30 - 0.8F * 16;
    const float transforms[][12] = {{40, 30, 0, -12, 16, 0, 0, 0, 0.1F, x, y, 0.5F},
                                    {40, 30, 0, -12, 16, 0, 0, 0, 0.1F, x, y, 0.5F}};
    hiz_objects pair = *pair_about((dvec4){0}, 1);
    pair.transforms = ARRAY_OF(transforms);
    pair.transform_layout = HIZ_TRANSFORM_3X4_COLUMN_MAJOR;
    const matrix camera = pixel_matrix(SIZE, SIZE);
    assert_reasons(make_pinhole(&camera, 0.25F, 1), "VO", .objects = &pair);
}

static void a_sphere_around_the_eye_is_visible(void **state)
{
    (void)state;
    const float spheres[][4] = {{0, 0, 0, 1}, {3, 0, 3, 50}, {0, 0, 0, 1e20F}, {0, 0, -9, 1}};
    const matrix camera = perspective_matrix();
    assert_reasons(make_pinhole(&camera, depth_at(0.2), depth_at(0.2)), "VVVO",
                   .objects = HIZ_DESC(hiz_objects, .count = 4, .bounds = ARRAY_OF(spheres),
                                       .shape = HIZ_SHAPE_SPHERE));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_outline_is_round),
        TEST(the_front_is_curved),
        TEST(the_rectangle_touches_the_sphere),
        TEST(the_frustum_touches_the_sphere),
        TEST(a_transform_makes_an_ellipsoid),
        TEST(a_sphere_around_the_eye_is_visible),
    };
    return RUN_TESTS(tests);
}
