/* Tests for bugs that occlusion cullers are known for, under every convention, kind and precision.
 * The cases are written for standard Z and OpenGL's clip range, and then converted. */
#include "tests/support/support.h"

#define WALL 0.2F
#define VISIBLE HIZ_REASON_VISIBLE
#define OCCLUDED HIZ_REASON_OCCLUDED
#define OUTSIDE HIZ_REASON_OUTSIDE

/* The variant under test. */
static hiz_conventions conventions;
static uint32_t kind;

typedef struct {
    void (*run)(void);
} pitfall;

static void run_in_every_variant(void **state)
{
    for (uint32_t variant = 0; variant < 8; variant++) {
        const size_t mark = release_mark();
        kind = HIZ_KIND_HIZ + (variant & 1);
        conventions = *HIZ_DESC(hiz_conventions, .depth = HIZ_DEPTH_STANDARD + (variant >> 1 & 1),
                                .clip = HIZ_CLIP_NEG_ONE_TO_ONE + (variant >> 2),
                                .matrix_layout = HIZ_MATRIX_COLUMN_MAJOR + (variant % 3 == 1));
        ((const pitfall *)*state)->run();
        release_since(mark);
    }
}

static hiz_pyramid *new_pyramid(uint32_t width, uint32_t height)
{
    return make_pyramid((hiz_pyramid_desc){
        .kind = kind, .conventions = &conventions, .width = width, .height = height});
}

static image converted(image picture)
{
    return conventions.depth == HIZ_DEPTH_REVERSED ? reverse_image(picture) : picture;
}

static GLuint texture_of(image picture)
{
    return make_depth_texture(GL_DEPTH_COMPONENT32F, picture.width, picture.height,
                              converted(picture).depths);
}

static void rebuild(hiz_pyramid *pyramid, hiz_depth_source source, matrix world_to_clip,
                    const double *origin)
{
    source.struct_size = sizeof source;
    world_to_clip = convert_matrix(world_to_clip, &conventions);
    assert_ok(
        hiz_pyramid_rebuild(pyramid, HIZ_DESC(hiz_rebuild_desc, .source = &source,
                                              .world_to_clip = world_to_clip.m, .origin = origin)));
}

static void rebuild_flat(hiz_pyramid *pyramid, image picture)
{
    rebuild(pyramid, (hiz_depth_source){.name = texture_of(picture)},
            pixel_matrix(picture.width, picture.height), NULL);
}

static hiz_pyramid *build(image picture, matrix world_to_clip)
{
    hiz_pyramid *pyramid = new_pyramid(picture.width, picture.height);
    rebuild(pyramid, (hiz_depth_source){.name = texture_of(picture)}, world_to_clip, NULL);
    return pyramid;
}

static image wall_with_hole(uint32_t width, uint32_t height, uint32_t x, uint32_t y)
{
    const image picture = make_image(width, height, WALL);
    fill_rectangle(picture, x, y, 1, 1, 1);
    return picture;
}

static box behind_wall(float x0, float x1, float y0, float y1)
{
    return (box){{x0, y0, 0.5F}, {x1, y1, 0.6F}};
}

static void expect_at(int line, hiz_pyramid *pyramid, hiz_query_desc desc, box bounds,
                      uint32_t reason)
{
    for (desc.precision = 1; desc.precision <= HIZ_PRECISION_TIGHT; desc.precision++) {
        const uint32_t got = *query_boxes(pyramid, desc, &bounds, 1, HIZ_RESULT_REASON);
        if (got != reason)
            fail_msg("line %d: reason %u instead of %u; kind %u, precision %u, depth %u, clip %u",
                     line, got, reason, kind, desc.precision, conventions.depth, conventions.clip);
    }
}

#define expect_with(pyramid, desc, reason, ...)                                                    \
    expect_at(__LINE__, pyramid, desc, __VA_ARGS__, reason)
#define expect(pyramid, reason, ...) expect_with(pyramid, (hiz_query_desc){0}, reason, __VA_ARGS__)

static void expect_seen_through_hole(hiz_pyramid *pyramid, uint32_t x, uint32_t y, box bounds)
{
    const hiz_pyramid_info info = pyramid_info(pyramid);
    rebuild_flat(pyramid, wall_with_hole(info.width, info.height, x, y));
    expect(pyramid, VISIBLE, bounds);
    rebuild_flat(pyramid, make_image(info.width, info.height, WALL));
    expect(pyramid, OCCLUDED, bounds);
}

static void an_odd_size_keeps_its_last_pixel(void)
{
    expect_seen_through_hole(new_pyramid(5, 5), 4, 4, behind_wall(0, 5, 0, 5));
}

static void an_odd_level_keeps_its_last_row(void)
{
    expect_seen_through_hole(new_pyramid(1920, 1080), 100, 1024, behind_wall(96, 104, 1012, 1025));
}

static void the_level_is_not_too_fine(void)
{
    expect_seen_through_hole(new_pyramid(64, 64), 12, 12, behind_wall(7, 20, 7, 20));
}

static void the_level_is_not_too_coarse(void)
{
    expect(build(wall_with_hole(64, 64, 40, 8), pixel_matrix(64, 64)), OCCLUDED,
           behind_wall(4, 30, 4, 30));
}

static void nothing_is_fetched_past_a_side_of_1(void)
{
    static const uint32_t sizes[][2] = {{128, 32}, {1, 64}, {64, 1}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const image picture = make_image(sizes[i][0], sizes[i][1], 0.5F);
        hiz_pyramid *pyramid = make_pyramid((hiz_pyramid_desc){.kind = kind,
                                                               .conventions = &conventions,
                                                               .width = picture.width,
                                                               .height = picture.height,
                                                               .extremes = HIZ_EXTREME_BOTH});
        rebuild_flat(pyramid, picture);
        assert_levels(pyramid, conventions.depth, picture, 0);
    }
}

static void the_top_follows_each_rebuild_past_4096(void)
{
    hiz_pyramid *pyramid = new_pyramid(8193, 2);
    for (int frame = 0; frame < 5; frame++) {
        const image picture =
            frame % 2 ? make_image(8193, 2, WALL) : wall_with_hole(8193, 2, 8192, 1);
        rebuild_flat(pyramid, picture);
        const image top = read_level(pyramid, pyramid_info(pyramid).last_level, 0, 0);
        assert_true(top.depths[0] == converted(picture).depths[2 * 8193 - 1]);
        expect(pyramid, frame % 2 ? OCCLUDED : VISIBLE, behind_wall(0, 8193, 0, 2));
    }
}

static void a_resize_leaves_no_old_size_behind(void)
{
    hiz_pyramid *pyramid = new_pyramid(1920, 1080);
    rebuild_flat(pyramid, make_image(1920, 1080, WALL));
    assert_ok(hiz_pyramid_resize(pyramid, 1920, 1040));
    assert_refused(hiz_pyramid_resize(pyramid, 0, 0), HIZ_ERROR_INVALID, "width");
    expect_seen_through_hole(pyramid, 50, 1000, behind_wall(49, 52, 999, 1002));
}

static void the_viewport_chooses_the_pixels(void)
{
    hiz_pyramid *pyramid = new_pyramid(64, 64);
    for (uint32_t wall_x = 0; wall_x <= 64; wall_x += 64) {
        const image picture = make_image(128, 64, 1);
        fill_rectangle(picture, wall_x, 0, 64, 64, 0.1F);
        rebuild(pyramid,
                (hiz_depth_source){.name = texture_of(picture), .viewport = {64, 0, 64, 64}},
                pixel_matrix(64, 64), NULL);
        expect(pyramid, wall_x ? OCCLUDED : VISIBLE, behind_wall(0, 12, 0, 12));
    }
}

static void one_far_sample_is_enough(void)
{
    const GLenum format = GL_DEPTH_COMPONENT32F;
    const hiz_depth_source source = {.kind = HIZ_SOURCE_TEXTURE_2D_MULTISAMPLE,
                                     .name = make_multisampled_texture(format, 64, 64, 0)};
    hiz_pyramid *pyramid = new_pyramid(64, 64);
    draw_into(GL_TEXTURE_2D_MULTISAMPLE, source.name, format, 0);
    for (uint32_t far_sample = 0; far_sample <= SAMPLES; far_sample++) {
        draw_image(converted(make_image(64, 64, 0.25F)), 0, 0, ALL_SAMPLES);
        if (far_sample < SAMPLES)
            draw_image(converted(make_image(64, 64, 1)), 0, 0, 1U << far_sample);
        rebuild(pyramid, source, pixel_matrix(64, 64), NULL);
        expect(pyramid, far_sample < SAMPLES ? VISIBLE : OCCLUDED, behind_wall(8, 16, 8, 16));
    }
}

static void flipped_y_looks_at_the_other_rows(void)
{
    const image picture = make_image(64, 64, 1);
    fill_rectangle(picture, 0, 0, 64, 32, WALL);
    expect(build(picture, pixel_matrix(64, 64)), VISIBLE, behind_wall(8, 16, 40, 48));
    conventions.flags = HIZ_VIEW_FLIP_Y;
    hiz_pyramid *flipped = build(picture, pixel_matrix(64, 64));
    expect(flipped, OCCLUDED, behind_wall(8, 16, 40, 48));
    expect(flipped, VISIBLE, behind_wall(8, 16, 8, 16));
}

static void a_box_may_cross_the_eye_plane(void)
{
    const image picture = make_image(64, 64, 1);
    fill_rectangle(picture, 0, 0, 48, 64, 0.950951F);
    hiz_pyramid *pyramid = build(picture, perspective_matrix());
    expect(pyramid, VISIBLE, (box){{0.5F, -0.5F, -10}, {1, 0.5F, 5}});
    expect(pyramid, OCCLUDED, (box){{-1, -0.5F, -10}, {-0.5F, 0.5F, -5}});
}

static void a_box_may_be_around_or_behind_the_eye(void)
{
    hiz_pyramid *pyramid = build(make_image(64, 64, WALL), perspective_matrix());
    expect(pyramid, VISIBLE, (box){{-1, -1, -1}, {1, 1, 1}});
    expect(pyramid, OUTSIDE, (box){{-1, -1, 2}, {1, 1, 3}});
}

static void depth_clamp_keeps_what_the_planes_would_clip(void)
{
    const matrix orthographic = {{0.1F, 0, 0, 0, 0, 0.1F, 0, 0, 0, 0, -0.02F, 0, 0, 0, -1, 1}};
    const box too_near = {{-1, -1, 5}, {1, 1, 6}};
    const box too_far = {{-1, -1, -200}, {1, 1, -150}};
    expect(build(make_image(64, 64, 0.5F), orthographic), OUTSIDE, too_near);
    expect(build(make_image(64, 64, 1), orthographic), OUTSIDE, too_far);
    conventions.flags = HIZ_VIEW_DEPTH_CLAMP;
    expect(build(make_image(64, 64, 0.5F), orthographic), VISIBLE, too_near);
    expect(build(make_image(64, 64, 1), orthographic), VISIBLE, too_far);
    expect(build(make_image(64, 64, 0.5F), orthographic), OCCLUDED, too_far);
}

static void a_quad_does_not_hide_itself(void)
{
    const placed_box quad = {{{0, 0, 0.25001F}, {64, 64, 0.25001F}}, identity_matrix};
    const matrix drawn = convert_matrix(pixel_matrix(64, 64), conventions_for(conventions.depth));
    const GLuint texture = make_depth_texture(GL_DEPTH_COMPONENT16, 64, 64, NULL);
    draw_into(GL_TEXTURE_2D, texture, GL_DEPTH_COMPONENT16, 0);
    draw_image(converted(make_image(64, 64, 1)), 0, 0, ALL_SAMPLES);
    assert_true(*draw_boxes(&quad, 1, &drawn, conventions.depth, true));

    hiz_pyramid *pyramid = new_pyramid(64, 64);
    rebuild(pyramid, (hiz_depth_source){.name = texture}, pixel_matrix(64, 64), NULL);
    expect(pyramid, VISIBLE, (box){{8, 8, 0.25001F}, {24, 24, 0.25001F}});
    expect(pyramid, OCCLUDED, (box){{8, 8, 0.2502F}, {24, 24, 0.2502F}});
}

static void no_fixed_bias_swamps_distant_reversed_depth(void)
{
    const matrix infinite = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, -1, 0, 0, 0.1F, 0}};
    conventions = *HIZ_DESC(hiz_conventions, .depth = HIZ_DEPTH_REVERSED,
                            .clip = HIZ_CLIP_ZERO_TO_ONE, .matrix_layout = HIZ_MATRIX_COLUMN_MAJOR);
    hiz_pyramid *pyramid = new_pyramid(64, 64);
    rebuild_from_image(pyramid, make_image(64, 64, 1e-7F), &infinite);
    expect(pyramid, OCCLUDED, (box){{-1e5F, -1e5F, -1.01e7F}, {1e5F, 1e5F, -0.99e7F}});
    expect(pyramid, VISIBLE, (box){{-1e5F, -1e5F, -1.1e6F}, {1e5F, 1e5F, -0.999e6F}});
}

static void a_double_origin_serves_a_large_world(void)
{
    const double eye[] = {10000000.4, 0, 0};
    hiz_pyramid *pyramid = new_pyramid(64, 64);
    for (int hole = 0; hole < 2; hole++) {
        const image picture = make_image(64, 64, 0.900901F);
        fill_rectangle(picture, 43, 32, hole, hole, 1);
        rebuild(pyramid, (hiz_depth_source){.name = texture_of(picture)}, perspective_matrix(),
                eye);
        expect(pyramid, hole ? VISIBLE : OCCLUDED,
               (box){{10000001.0F, -0.2F, -2}, {10000002.0F, 0.2F, -2}});
    }
}

static void jitter_is_met_by_the_matrix_or_by_padding(void)
{
    matrix jittered = pixel_matrix(64, 64);
    jittered.m[12] += 0.4F * 2 / 64;
    for (int gap = 0; gap < 2; gap++) {
        const image picture = make_image(64, 64, WALL);
        fill_rectangle(picture, 32, 0, gap, 64, 1);
        const box bounds = behind_wall(24, 32.2F, 8, 16);
        expect(build(picture, jittered), gap ? VISIBLE : OCCLUDED, bounds);
        expect_with(build(picture, pixel_matrix(64, 64)), (hiz_query_desc){.padding = 0.5F},
                    gap ? VISIBLE : OCCLUDED, bounds);
    }
}

static void doubtful_bounds_are_visible(void)
{
    hiz_pyramid *pyramid = build(make_image(64, 64, WALL), pixel_matrix(64, 64));
    const box hidden = behind_wall(8, 16, 8, 16);
    expect(pyramid, OCCLUDED, hidden);
    for (int axis = 0; axis < 3; axis++) {
        box odd[] = {hidden, hidden, hidden, hidden, hidden};
        odd[0].min[axis] = NAN;
        odd[1].max[axis] = NAN;
        odd[2].min[axis] = -INFINITY;
        odd[3].max[axis] = INFINITY;
        odd[4].min[axis] = nextafterf(hidden.max[axis], INFINITY);
        for (size_t i = 0; i < COUNT_OF(odd); i++)
            expect(pyramid, VISIBLE, odd[i]);
    }
}

static void bounds_that_overflow_are_visible(void)
{
    hiz_pyramid *pyramid = build(make_image(64, 64, WALL), perspective_matrix());
    for (int exponent = 4; exponent <= 128; exponent += 4) {
        const float size = (float)ldexp(0.999, exponent);
        expect(pyramid, VISIBLE, (box){{-size, -size, -size}, {size, size, size}});
        expect(pyramid, VISIBLE, (box){{-size, -size, -0.11F}, {size, size, -0.11F}});
        expect(pyramid, VISIBLE, (box){{0, 0, -size}, {0.01F, 0.01F, -0.11F}});
    }
    expect(pyramid, OCCLUDED, (box){{-1, -1, -3}, {1, 1, -2}});
}

static void a_new_frustum_culls_and_the_old_view_occludes(void)
{
    /* The camera has moved 32 pixels to the right since the depth was drawn. */
    matrix moved = pixel_matrix(64, 64);
    moved.m[12] -= 1;
    moved = convert_matrix(moved, &conventions);
    const matrix unmoved = convert_matrix(pixel_matrix(64, 64), &conventions);
    const hiz_query_desc descs[] = {
        {.frustum_matrix = moved.m},
        {.frustum_matrix = unmoved.m, .frustum_origin = (double[]){32, 0, 0}}};

    hiz_pyramid *pyramid = build(wall_with_hole(64, 64, 42, 42), pixel_matrix(64, 64));
    for (size_t i = 0; i < COUNT_OF(descs); i++) {
        expect_with(pyramid, descs[i], OUTSIDE, behind_wall(8, 16, 8, 16));
        expect_with(pyramid, descs[i], OUTSIDE, behind_wall(100, 108, 8, 16));
        expect_with(pyramid, descs[i], OCCLUDED, behind_wall(40, 44, 8, 12));
        expect_with(pyramid, descs[i], VISIBLE, behind_wall(40, 44, 40, 44));
        expect_with(pyramid, descs[i], VISIBLE, behind_wall(60, 68, 8, 12));
        expect_with(pyramid, descs[i], VISIBLE, behind_wall(72, 80, 8, 12));
    }
}

static void a_new_frustum_sees_what_was_behind_the_old_eye(void)
{
    matrix turned = perspective_matrix();
    for (int row = 0; row < 4; row++) {
        turned.m[row] = -turned.m[row];
        turned.m[8 + row] = -turned.m[8 + row];
    }
    turned = convert_matrix(turned, &conventions);
    const hiz_query_desc desc = {.frustum_matrix = turned.m};
    hiz_pyramid *pyramid = build(make_image(64, 64, WALL), perspective_matrix());
    expect_with(pyramid, desc, VISIBLE, (box){{-1, -1, 2}, {1, 1, 3}});
    expect_with(pyramid, desc, OUTSIDE, (box){{-1, -1, -3}, {1, 1, -2}});
}

#define PITFALL(function)                                                                          \
    {                                                                                              \
#function, run_in_every_variant, NULL, fixture_finish_test, &(pitfall)                     \
        {                                                                                          \
            function                                                                               \
        }                                                                                          \
    }

int main(void)
{
    const struct CMUnitTest tests[] = {
        PITFALL(an_odd_size_keeps_its_last_pixel),
        PITFALL(an_odd_level_keeps_its_last_row),
        PITFALL(the_level_is_not_too_fine),
        PITFALL(the_level_is_not_too_coarse),
        PITFALL(nothing_is_fetched_past_a_side_of_1),
        PITFALL(the_top_follows_each_rebuild_past_4096),
        PITFALL(a_resize_leaves_no_old_size_behind),
        PITFALL(the_viewport_chooses_the_pixels),
        PITFALL(one_far_sample_is_enough),
        PITFALL(flipped_y_looks_at_the_other_rows),
        PITFALL(a_box_may_cross_the_eye_plane),
        PITFALL(a_box_may_be_around_or_behind_the_eye),
        PITFALL(depth_clamp_keeps_what_the_planes_would_clip),
        PITFALL(a_quad_does_not_hide_itself),
        PITFALL(no_fixed_bias_swamps_distant_reversed_depth),
        PITFALL(a_double_origin_serves_a_large_world),
        PITFALL(jitter_is_met_by_the_matrix_or_by_padding),
        PITFALL(doubtful_bounds_are_visible),
        PITFALL(bounds_that_overflow_are_visible),
        PITFALL(a_new_frustum_culls_and_the_old_view_occludes),
        PITFALL(a_new_frustum_sees_what_was_behind_the_old_eye),
    };
    return RUN_TESTS(tests);
}
