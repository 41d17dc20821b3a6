/* HIZ_PRECISION_EXACT tests the samples that a box covers. World x and y are pixels here. */
#include "tests/support/recorded_context.h"
#include "tests/support/wall_scene.h"

enum { SIZE = SCENE_SIZE };

#define assert_exact(pyramid, letters, ...)                                                        \
    assert_reasons(pyramid, letters, .precision = HIZ_PRECISION_EXACT, __VA_ARGS__)
#define BOXES(boxes) HIZ_DESC(hiz_objects, .count = COUNT_OF(boxes), .bounds = ARRAY_OF(boxes))

/* In the open half of the wall scene: on a sample, between columns, between rows, and amid four. */
static const box specks[] = {{{40.4F, 8.4F, 0.5F}, {40.6F, 8.6F, 0.6F}},
                             {{40.6F, 8, 0.5F}, {41.4F, 30, 0.6F}},
                             {{40, 8.6F, 0.5F}, {60, 9.4F, 0.6F}},
                             {{40.9F, 8.9F, 0.5F}, {41.1F, 9.1F, 0.6F}}};

static hiz_pyramid *build(image picture, uint32_t kind, uint32_t block_size)
{
    hiz_pyramid *pyramid = make_pyramid(
        (hiz_pyramid_desc){.kind = kind, .width = SIZE, .height = SIZE, .block_size = block_size});
    rebuild_from_image(pyramid, picture, scene_matrix());
    return pyramid;
}

static void a_box_between_samples_is_too_small(void **state)
{
    (void)state;
    for (uint32_t kind = HIZ_KIND_HIZ; kind <= HIZ_KIND_NBUFFER; kind++)
        for (uint32_t block_size = 1; block_size <= 4; block_size *= 2) {
            hiz_pyramid *pyramid = build(scene_picture(), kind, block_size);
            assert_exact(pyramid, "VSSS", .objects = BOXES(specks));
            assert_reasons(pyramid, "VVVV", .objects = BOXES(specks));
        }
    assert_exact(make_wall_pyramid(), "VSSS", .hierarchy = make_hierarchy(BOXES(specks)));
}

static void a_slanted_box_passes_between_samples(void **state)
{
    (void)state;
    /* A long rod and a short one run diagonally, between the samples and then through them. */
    const float transforms[][12] = {
        {9, 9, 0, -0.1F, 0.1F, 0, 0, 0, 0.1F, 48.5F, 20, 0.5F},
        {9, 9, 0, -0.1F, 0.1F, 0, 0, 0, 0.1F, 48.1F, 20, 0.5F},
        {0.3F, 0.3F, 0, -0.1F, 0.1F, 0, 0, 0, 0.1F, 48.7F, 20.3F, 0.5F},
        {0.3F, 0.3F, 0, -0.1F, 0.1F, 0, 0, 0, 0.1F, 48.7F, 20.7F, 0.5F}};
    const box cube = {{-1, -1, -1}, {1, 1, 1}}, cubes[] = {cube, cube, cube, cube};
    hiz_objects *rods = BOXES(cubes);
    rods->transforms = ARRAY_OF(transforms);
    rods->transform_layout = HIZ_TRANSFORM_3X4_COLUMN_MAJOR;
    for (uint32_t block_size = 1; block_size <= 4; block_size *= 2)
        assert_exact(build(scene_picture(), HIZ_KIND_HIZ, block_size), "OVOV", .objects = rods);
}

static void a_sphere_fits_between_four_samples(void **state)
{
    (void)state;
    const float spheres[][4] = {{48, 20, 0.8F, 0.4F}, {48, 20, 0.8F, 0.6F}, {48, 20, 0.8F, 0.71F}};
    assert_exact(make_wall_pyramid(), "SOV",
                 .objects = HIZ_DESC(hiz_objects, .count = 3, .bounds = ARRAY_OF(spheres),
                                     .shape = HIZ_SHAPE_SPHERE));
}

static void a_sample_is_compared_with_its_block(void **state)
{
    (void)state;
    const image wall = make_image(SIZE, SIZE, WALL_DEPTH);
    fill_rectangle(wall, 8, 8, 1, 1, 1);
    const box boxes[] = {{{8.4F, 8.4F, 0.5F}, {8.6F, 8.6F, 0.6F}},
                         {{8.7F, 8.4F, 0.5F}, {9.6F, 8.6F, 0.6F}},
                         {{9.7F, 8.4F, 0.5F}, {10.6F, 8.6F, 0.6F}},
                         {{11.7F, 8.4F, 0.5F}, {12.6F, 8.6F, 0.6F}}};
    assert_exact(build(wall, HIZ_KIND_HIZ, 1), "VOOO", .objects = BOXES(boxes));
    assert_exact(build(wall, HIZ_KIND_HIZ, 2), "VVOO", .objects = BOXES(boxes));
    assert_exact(build(wall, HIZ_KIND_HIZ, 4), "VVVO", .objects = BOXES(boxes));
}

static void padding_and_margins_reach_samples(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    assert_exact(pyramid, "VVVS", .objects = BOXES(specks), .padding = 0.2F);
    assert_exact(pyramid, "VVVS", .objects = BOXES(specks), .margin = 0.15F);
    assert_exact(pyramid, "VVVV", .objects = BOXES(specks), .padding = 0.5F);
}

static void a_sprite_always_covers_a_sample(void **state)
{
    (void)state;
    const float sprites[][4] = {{48, 20, 0.5F, 0}, {48.3F, 20.7F, 0.5F, 0.1F}, {8, 20, 0.5F, 1}};
    assert_exact(make_wall_pyramid(), "VVO",
                 .objects = HIZ_DESC(hiz_objects, .count = 3, .bounds = ARRAY_OF(sprites),
                                     .shape = HIZ_SHAPE_SPRITE));
}

static void a_multisampled_pixel_may_have_samples_anywhere(void **state)
{
    (void)state;
    const GLuint texture = make_multisampled_texture(GL_DEPTH_COMPONENT32F, SIZE, SIZE, 0);
    draw_into(GL_TEXTURE_2D_MULTISAMPLE, texture, GL_DEPTH_COMPONENT32F, 0);
    draw_image(wall_picture(SIZE, 0, 41), 0, 0, ALL_SAMPLES);
    hiz_pyramid *pyramid =
        make_pyramid((hiz_pyramid_desc){.width = SIZE, .height = SIZE, .block_size = 1});
    rebuild_from_source(
        pyramid,
        HIZ_DESC(hiz_depth_source, .kind = HIZ_SOURCE_TEXTURE_2D_MULTISAMPLE, .name = texture),
        scene_matrix());
    assert_exact(pyramid, "OVVV", .objects = BOXES(specks));
}

static void a_new_camera_has_other_samples(void **state)
{
    (void)state;
    const box boxes[] = {specks[3], box_for(HIZ_REASON_OCCLUDED)};
    matrix moved = *scene_matrix();
    moved.m[12] += 1.0F / SIZE;
    moved.m[13] += 1.0F / SIZE;
    assert_exact(make_wall_pyramid(), "VO", .objects = BOXES(boxes), .frustum_matrix = moved.m);
}

static void the_drivers_subpixel_bits_count_if_they_are_plausible(void **state)
{
    (void)state;
    const struct {
        GLint bits;
        const char *reasons;
    } drivers[] = {{8, "VSSS"}, {5, "VVSS"}, {4, "VVVS"}, {24, "VSSS"}, {0, "VVVS"}, {-1, "VVVS"}};
    /* These end 1/256, 1/32, 1/16 and 1/8 pixel short of a sample. */
    const box boxes[] = {{{40, 8, 0.5F}, {40.5F - 0x1p-8F, 9, 0.6F}},
                         {{40, 8, 0.5F}, {40.5F - 0x1p-5F, 9, 0.6F}},
                         {{40, 8, 0.5F}, {40.5F - 0x1p-4F, 9, 0.6F}},
                         {{40, 8, 0.5F}, {40.5F - 0x1p-3F, 9, 0.6F}}};
    const box clipped[] = {{{40, -8, 0.5F}, {40.5F - 0x1p-4F, 9, 0.6F}}};
    for (size_t i = 0; i < COUNT_OF(drivers); i++) {
        set_quirks((recorder_quirks){.limit = GL_SUBPIXEL_BITS, .limit_value = drivers[i].bits});
        use_new_context(0);
        hiz_pyramid *pyramid = make_wall_pyramid();
        assert_exact(pyramid, drivers[i].reasons, .objects = BOXES(boxes));
        assert_exact(pyramid, "V", .objects = BOXES(clipped));
    }
}

/* Each box has an edge within a few snapping steps of a sample, in either direction. */
static placed_box near_a_sample(rng *r, uint32_t width, uint32_t height)
{
    const double x = random_below(r, width) + 0.5, y = 1.5 + random_below(r, height - 2);
    const double edge = x + random_between(r, -1, 1) * random_scale(r, 1e-3, 0.3);
    const double other = edge + (random_chance(r, 0.5) ? 0.4 : -0.4);
    return (placed_box){{{fmin(edge, other), y - 0.3, 0.5F}, {fmax(edge, other), y + 0.3, 0.5F}},
                        identity_matrix};
}

static void the_rasteriser_agrees_far_out_in_a_wide_framebuffer(void **state)
{
    (void)state;
    enum { COUNT = 20000, HEIGHT = 8 };
    rng r = {3};
    const uint32_t whole = fixture.capabilities.max_size < 16384 ? 4096 : 16384;
    const uint32_t widths[] = {whole - 3, 4001, 61};
    const GLuint texture = make_depth_texture(GL_DEPTH_COMPONENT32F, whole, HEIGHT,
                                              make_image(whole, HEIGHT, 1).depths);
    draw_into(GL_TEXTURE_2D, texture, GL_DEPTH_COMPONENT32F, 0);
    placed_box *boxes = scratch(COUNT, sizeof *boxes);
    const hiz_objects *objects =
        HIZ_DESC(hiz_objects, .count = COUNT,
                 .bounds = HIZ_DESC(hiz_array, .memory = boxes, .stride = sizeof *boxes));
    for (size_t w = 0; w < COUNT_OF(widths); w++) {
        const uint32_t width = widths[w];
        const matrix camera = pixel_matrix(width, HEIGHT);
        for (uint32_t i = 0; i < COUNT; i++)
            boxes[i] = near_a_sample(&r, width, HEIGHT);
        glViewport(whole - width, 0, width, HEIGHT);
        const uint32_t *seen = draw_boxes(boxes, COUNT, &camera, HIZ_DEPTH_STANDARD, false);

        hiz_pyramid *pyramid = make_pyramid((hiz_pyramid_desc){.width = width, .height = HEIGHT});
        rebuild_from_source(pyramid,
                            HIZ_DESC(hiz_depth_source, .name = texture,
                                     .viewport = {whole - width, 0, width, HEIGHT}),
                            &camera);
        const uint32_t *kept = query_words(
            pyramid, (hiz_query_desc){.precision = HIZ_PRECISION_EXACT, .objects = objects}, COUNT,
            HIZ_RESULT_FLAG);
        uint32_t hidden = 0;
        for (uint32_t i = 0; i < COUNT; i++) {
            assert_true(kept[i] || !seen[i]);
            hidden += !kept[i];
        }
        assert_in_range(hidden, COUNT / 100, COUNT / 2);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_box_between_samples_is_too_small),
        TEST(a_slanted_box_passes_between_samples),
        TEST(a_sphere_fits_between_four_samples),
        TEST(a_sample_is_compared_with_its_block),
        TEST(padding_and_margins_reach_samples),
        TEST(a_sprite_always_covers_a_sample),
        TEST(a_multisampled_pixel_may_have_samples_anywhere),
        TEST(a_new_camera_has_other_samples),
        TEST(the_drivers_subpixel_bits_count_if_they_are_plausible),
        TEST(the_rasteriser_agrees_far_out_in_a_wide_framebuffer),
    };
    return RUN_TESTS(tests);
}
