/* What a pyramid holds through its life: formats, odd depths, rebuilds, resizes and memory. */
#include "tests/support/support.h"
#include "tests/support/vulkan/resources.h"

enum { WIDTH = 150, HEIGHT = 67 };

static const GLenum formats[] = {GL_DEPTH_COMPONENT16,  GL_DEPTH_COMPONENT24, GL_DEPTH24_STENCIL8,
                                 GL_DEPTH_COMPONENT32F, GL_DEPTH32F_STENCIL8, GL_R32F};

/* Each test runs once for each kind of pyramid. The kind is passed as cmocka's state. */
static hiz_pyramid_desc desc_for(void **state)
{
    return (hiz_pyramid_desc){
        .kind = (uint32_t)(uintptr_t)*state, .width = WIDTH, .height = HEIGHT};
}

static void rebuild_from_texture(hiz_pyramid *pyramid, GLenum format, image picture)
{
    const GLuint texture =
        make_depth_texture(format, picture.width, picture.height, picture.depths);
    assert_ok(rebuild_in_pixels(pyramid, HIZ_DESC(hiz_depth_source, .name = texture)));
}

static uint32_t reason_at(hiz_pyramid *pyramid, float depth)
{
    const box flat = {{10, 10, depth}, {20, 20, depth}};
    return *query_boxes(pyramid, (hiz_query_desc){0}, &flat, 1, HIZ_RESULT_REASON);
}

static void defaults_are_as_documented(void **state)
{
    const hiz_pyramid_desc desc = desc_for(state);
    const hiz_pyramid_info info = pyramid_info(make_pyramid(desc));
    assert_int_equal(info.kind, desc.kind);
    assert_int_equal(info.extremes, HIZ_EXTREME_FARTHEST);
    assert_int_equal(info.view_count, 1);
    assert_int_equal(info.first_level, desc.kind == HIZ_KIND_HIZ ? 1 : 0);
    assert_int_equal(info.last_level, 8);
    assert_int_equal(info.mipmap_texture, 0);
    assert_int_equal(info.mipmap_levels, 0);
}

static void every_block_size_and_extreme_matches(void **state)
{
    rng r = {1};
    hiz_pyramid_desc desc = desc_for(state);
    for (uint32_t depth = HIZ_DEPTH_STANDARD; depth <= HIZ_DEPTH_REVERSED; depth++)
        for (desc.block_size = 1; desc.block_size <= 4; desc.block_size *= 2)
            for (desc.extremes = 1; desc.extremes <= HIZ_EXTREME_BOTH; desc.extremes++) {
                desc.conventions = conventions_for(depth);
                hiz_pyramid *pyramid = make_pyramid(desc);
                const image picture = make_noise(&r, WIDTH, HEIGHT);
                rebuild_from_texture(pyramid, GL_DEPTH_COMPONENT32F, picture);
                assert_int_equal(1U << pyramid_info(pyramid).first_level, desc.block_size);
                assert_int_equal(pyramid_info(pyramid).extremes, desc.extremes);
                assert_levels(pyramid, depth, picture, 0);

                const uint32_t usual = desc.extremes == HIZ_EXTREME_BOTH ? 1 : desc.extremes;
                assert_images_equal(read_level(pyramid, 3, HIZ_EXTREME_DEFAULT, 0),
                                    read_level(pyramid, 3, usual, 0), 0, "the default extreme");
            }
}

static void every_format_matches(void **state)
{
    rng r = {2};
    hiz_pyramid_desc desc = desc_for(state);
    desc.extremes = HIZ_EXTREME_BOTH;
    hiz_pyramid *pyramid = make_pyramid(desc);
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const image picture = make_noise(&r, WIDTH, HEIGHT);
        fill_rectangle(picture, 7, 9, 1, 1, 0);
        fill_rectangle(picture, 140, 60, 1, 1, 1);
        rebuild_from_texture(pyramid, formats[i], picture);
        assert_levels(pyramid, HIZ_DEPTH_STANDARD, picture, format_tolerance(formats[i]));
    }
}

static void the_margin_follows_the_format(void **state)
{
    /* A box at `within_a_step` may round to the wall's depth in 16 bits, but in no other format. */
    const float wall = stored_depth(GL_DEPTH_COMPONENT16, 0.25F);
    const float within_a_step = wall + 0.9F / 65535;
    hiz_pyramid *pyramid = make_pyramid(desc_for(state));
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        rebuild_from_texture(pyramid, formats[i], make_image(WIDTH, HEIGHT, wall));
        assert_int_equal(reason_at(pyramid, wall), HIZ_REASON_VISIBLE);
        assert_int_equal(reason_at(pyramid, within_a_step), formats[i] == GL_DEPTH_COMPONENT16
                                                                ? HIZ_REASON_VISIBLE
                                                                : HIZ_REASON_OCCLUDED);
        assert_int_equal(reason_at(pyramid, wall + 1e-4F), HIZ_REASON_OCCLUDED);
    }

    const GLuint copy =
        make_depth_texture(GL_R32F, WIDTH, HEIGHT, make_image(WIDTH, HEIGHT, wall).depths);
    assert_ok(
        rebuild_in_pixels(pyramid, HIZ_DESC(hiz_depth_source, .name = copy, .depth_bits = 16)));
    assert_int_equal(reason_at(pyramid, within_a_step), HIZ_REASON_VISIBLE);
    assert_int_equal(reason_at(pyramid, wall + 1e-4F), HIZ_REASON_OCCLUDED);
}

static const float odd_depths[] = {NAN, -NAN, -0.0F, -0.5F, 1.5F, -3e38F, INFINITY, -INFINITY};

static float meant_by(float given, uint32_t depth)
{
    if (isnan(given))
        return depth == HIZ_DEPTH_STANDARD ? 1 : 0;
    return given > 0 ? fminf(given, 1) : 0;
}

static void odd_depths_are_clamped_and_nan_is_far(void **state)
{
    rng r = {3};
    hiz_pyramid_desc desc = desc_for(state);
    desc.extremes = HIZ_EXTREME_BOTH;
    for (uint32_t depth = HIZ_DEPTH_STANDARD; depth <= HIZ_DEPTH_REVERSED; depth++) {
        desc.conventions = conventions_for(depth);
        hiz_pyramid *pyramid = make_pyramid(desc);
        for (size_t i = 0; i < COUNT_OF(odd_depths); i++) {
            const image given = make_noise(&r, WIDTH, HEIGHT);
            const image meant = crop(given, 0, 0, WIDTH, HEIGHT);
            /* The odd depth fills one whole tile, and single pixels at various places in a
             * block. */
            for (uint32_t spot = 0; spot < 16; spot++) {
                const uint32_t size = spot ? 1 : 64;
                const uint32_t x = spot ? 64 + 5 * spot : 0;
                fill_rectangle(given, x, spot / 4, size, size, odd_depths[i]);
                fill_rectangle(meant, x, spot / 4, size, size, meant_by(odd_depths[i], depth));
            }
            rebuild_from_texture(pyramid, GL_R32F, given);
            assert_levels(pyramid, depth, meant, 0);
            assert_ok(rebuild_in_pixels(pyramid, HIZ_DESC(hiz_depth_source, .memory = given.depths,
                                                          .kind = HIZ_SOURCE_MEMORY)));
            assert_levels(pyramid, depth, meant, 0);
        }
    }
}

/* The samples are stored, not drawn: depth tests would clamp them, and Mesa's fragment compiler can
 * crash where its subgroups are wide enough for the rebuild's shuffles. */
static GLuint make_texture_of_samples(image samples, GLint count)
{
    const char *text = "layout(local_size_x = 1) in;\n"
                       "layout(r32f, binding = 0) writeonly uniform image2DMS samples;\n"
                       "layout(std430, binding = 0) buffer Depths { float depths[]; };\n"
                       "void main() {\n"
                       "    ivec3 at = ivec3(gl_WorkGroupID), size = ivec3(gl_NumWorkGroups);\n"
                       "    float depth = depths[(at.z * size.y + at.y) * size.x + at.x];\n"
                       "    imageStore(samples, at.xy, at.z, vec4(depth));\n"
                       "}\n";
    const GLuint texture = make_texture();
    glBindTexture(GL_TEXTURE_2D_MULTISAMPLE, texture);
    glTexStorage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, count, GL_R32F, WIDTH, HEIGHT, GL_TRUE);
    glBindImageTexture(0, texture, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_R32F);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0,
                     make_buffer(samples.depths, sizeof(float) * WIDTH * HEIGHT * count));
    glUseProgram(make_program(make_shader(GL_COMPUTE_SHADER, TEXTS(text)), 0));
    glDispatchCompute(WIDTH, HEIGHT, count);
    glUseProgram(0);
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT);
    return texture;
}

/* Only the first rows have odd depths, since those would fill the coarser levels. */
static void check_samples(hiz_pyramid_desc desc, uint32_t depth, GLint count)
{
    rng r = {count};
    const image samples = make_image(WIDTH, HEIGHT * count, 0);
    const image greatest = make_image(WIDTH, HEIGHT, 0), least = make_image(WIDTH, HEIGHT, 1);
    for (uint32_t i = 0; i < samples.width * samples.height; i++) {
        const uint32_t pixel = i % (WIDTH * HEIGHT);
        const bool is_odd = pixel < 8 * WIDTH && random_chance(&r, 0.25 / count);
        samples.depths[i] =
            is_odd ? odd_depths[random_below(&r, COUNT_OF(odd_depths))] : random_between(&r, 0, 1);
        greatest.depths[pixel] = fmaxf(greatest.depths[pixel], meant_by(samples.depths[i], depth));
        least.depths[pixel] = fminf(least.depths[pixel], meant_by(samples.depths[i], depth));
    }
    desc.conventions = conventions_for(depth);
    hiz_pyramid *pyramid = make_pyramid(desc);
    assert_ok(rebuild_in_pixels(
        pyramid, HIZ_DESC(hiz_depth_source, .kind = HIZ_SOURCE_TEXTURE_2D_MULTISAMPLE,
                          .name = make_texture_of_samples(samples, count))));
    const bool is_standard = depth == HIZ_DEPTH_STANDARD;
    assert_extreme(pyramid, depth, HIZ_EXTREME_FARTHEST, is_standard ? greatest : least, 0);
    if (desc.extremes == HIZ_EXTREME_BOTH)
        assert_extreme(pyramid, depth, HIZ_EXTREME_NEAREST, is_standard ? least : greatest, 0);
}

static GLint max_image_samples(void)
{
    GLint most = 0;
    if (epoxy_is_desktop_gl() && epoxy_gl_version() >= 43)
        glGetIntegerv(GL_MAX_IMAGE_SAMPLES, &most);
    return most;
}

static void each_sample_is_clamped_at_every_sample_count(void **state)
{
    hiz_pyramid_desc both = desc_for(state);
    both.extremes = HIZ_EXTREME_BOTH;
    both.block_size = 1;
    GLint counts[8] = {0};
    glGetInternalformativ(GL_TEXTURE_2D_MULTISAMPLE, GL_R32F, GL_SAMPLES, COUNT_OF(counts), counts);
    assert_true(counts[0] >= SAMPLES);
    for (size_t i = 0; i < COUNT_OF(counts) && counts[i]; i++) {
        if (counts[i] > max_image_samples() || (fixture.is_vulkan && !has_sample_count(counts[i])))
            continue;
        print_message("%d samples\n", counts[i]);
        check_samples(desc_for(state), HIZ_DEPTH_STANDARD, counts[i]);
        check_samples(both, HIZ_DEPTH_REVERSED, counts[i]);
    }
}

static void pixels_around_the_viewport_do_not_count(void **state)
{
    hiz_pyramid_desc desc = desc_for(state);
    desc.extremes = HIZ_EXTREME_BOTH;
    const image inside = make_image(WIDTH, HEIGHT, 0.5F);
    for (desc.block_size = 1; desc.block_size <= 4; desc.block_size *= 2)
        for (uint32_t x = 0; x < 6; x++) {
            const image whole = make_image(WIDTH + 5, HEIGHT + 5, (float)(x % 2));
            fill_rectangle(whole, x, 5 - x, WIDTH, HEIGHT, 0.5F);
            const GLuint texture =
                make_depth_texture(GL_DEPTH_COMPONENT32F, whole.width, whole.height, whole.depths);
            hiz_pyramid *pyramid = make_pyramid(desc);
            assert_ok(rebuild_in_pixels(pyramid, HIZ_DESC(hiz_depth_source, .name = texture,
                                                          .viewport = {x, 5 - x, WIDTH, HEIGHT})));
            assert_levels(pyramid, HIZ_DEPTH_STANDARD, inside, 0);
        }
}

static void nothing_lingers_from_earlier_rebuilds(void **state)
{
    rng r = {4};
    hiz_pyramid_desc desc = desc_for(state);
    desc.extremes = HIZ_EXTREME_BOTH;
    desc.width = 300;
    desc.height = 200;
    hiz_pyramid *pyramid = make_pyramid(desc);
    const image ends = make_image(desc.width, desc.height, 0);
    fill_rectangle(ends, 0, 0, desc.width, 100, 1);
    /* Rebuilds alternate between two copies of the top levels, so try both odd and even numbers of
     * them, with no wait in between. */
    for (int run = 1; run <= 4; run++) {
        for (int i = 0; i < run; i++)
            rebuild_from_texture(pyramid, GL_DEPTH_COMPONENT32F, ends);
        const image picture = make_noise(&r, desc.width, desc.height);
        rebuild_from_texture(pyramid, GL_DEPTH_COMPONENT32F, picture);
        assert_levels(pyramid, HIZ_DEPTH_STANDARD, picture, 0);
    }
}

static void a_resize_invalidates_unless_the_size_is_the_same(void **state)
{
    static const uint32_t sizes[][2] = {{300, 200}, {21, 22}, {22, 21}, {WIDTH, HEIGHT}};
    rng r = {5};
    hiz_pyramid *pyramid = make_pyramid(desc_for(state));
    rebuild_from_texture(pyramid, GL_DEPTH_COMPONENT32F, make_noise(&r, WIDTH, HEIGHT));
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        assert_ok(hiz_pyramid_resize(pyramid, sizes[i][0], sizes[i][1]));
        assert_int_equal(reason_at(pyramid, 0.999F), HIZ_REASON_VISIBLE);

        const image picture = make_noise(&r, sizes[i][0], sizes[i][1]);
        rebuild_from_texture(pyramid, GL_DEPTH_COMPONENT32F, picture);
        assert_ok(hiz_pyramid_resize(pyramid, sizes[i][0], sizes[i][1]));
        assert_refused(hiz_pyramid_resize(pyramid, fixture.capabilities.max_size + 1, 1),
                       HIZ_ERROR_LIMIT, "width");
        assert_levels(pyramid, HIZ_DEPTH_STANDARD, picture, 0);
        assert_int_equal(reason_at(pyramid, 0.999F), HIZ_REASON_OCCLUDED);
    }
}

static void assert_not_built(hiz_pyramid *pyramid)
{
    const box boxes[] = {{{10, 10, 0.9F}, {20, 20, 1}}, {{-90, 10, 0.5F}, {-80, 20, 0.6F}}};
    for (uint32_t precision = HIZ_PRECISION_COARSE; precision <= HIZ_PRECISION_TIGHT; precision++) {
        const uint32_t *flags = query_boxes(pyramid, (hiz_query_desc){.precision = precision},
                                            boxes, 2, HIZ_RESULT_FLAG);
        assert_true(flags[0] == 1 && flags[1] == 1);
    }
    const image untouched = make_image(WIDTH, HEIGHT, -1);
    assert_int_not_equal(hiz_pyramid_read_level(pyramid, HIZ_DESC(hiz_level_desc, .level = 1,
                                                                  .depths = untouched.depths,
                                                                  .capacity = WIDTH * HEIGHT)),
                         HIZ_OK);
    assert_true(untouched.depths[0] == -1);
}

static void everything_is_visible_while_not_built(void **state)
{
    const image wall = make_image(WIDTH, HEIGHT, 0.2F);
    hiz_pyramid *pyramid = make_pyramid(desc_for(state));
    assert_not_built(pyramid);

    rebuild_from_texture(pyramid, GL_DEPTH_COMPONENT32F, wall);
    assert_int_equal(reason_at(pyramid, 0.5F), HIZ_REASON_OCCLUDED);
    assert_ok(hiz_pyramid_invalidate(pyramid));
    assert_not_built(pyramid);

    rebuild_from_texture(pyramid, GL_DEPTH_COMPONENT32F, wall);
    assert_int_equal(reason_at(pyramid, 0.5F), HIZ_REASON_OCCLUDED);
    const GLuint too_small = make_depth_texture(GL_DEPTH_COMPONENT32F, 8, 8, wall.depths);
    assert_int_equal(rebuild_in_pixels(pyramid, HIZ_DESC(hiz_depth_source, .name = too_small)),
                     HIZ_ERROR_INVALID);
    assert_not_built(pyramid);

    rebuild_from_texture(pyramid, GL_DEPTH_COMPONENT32F, wall);
    assert_levels(pyramid, HIZ_DEPTH_STANDARD, wall, 0);
}

static void short_nbuffers_hold_their_first_levels(void **state)
{
    (void)state;
    rng r = {6};
    hiz_pyramid_desc desc = {.kind = HIZ_KIND_NBUFFER, .width = WIDTH, .height = HEIGHT};
    desc.extremes = HIZ_EXTREME_BOTH;
    for (desc.block_size = 1; desc.block_size <= 4; desc.block_size *= 2)
        for (desc.max_square = desc.block_size; desc.max_square <= 256; desc.max_square *= 2) {
            hiz_pyramid *pyramid = make_pyramid(desc);
            const image picture = make_noise(&r, WIDTH, HEIGHT);
            rebuild_from_texture(pyramid, GL_DEPTH_COMPONENT32F, picture);
            assert_int_equal(1U << pyramid_info(pyramid).last_level, desc.max_square);
            assert_levels(pyramid, HIZ_DEPTH_STANDARD, picture, 0);
        }
}

static uint64_t memory_at_1080p(hiz_pyramid_desc desc)
{
    const size_t mark = release_mark();
    desc.width = 1920;
    desc.height = 1080;
    const uint64_t bytes = pyramid_info(make_pyramid(desc)).memory_bytes;
    release_since(mark);
    return bytes;
}

static void memory_follows_what_is_held(void **state)
{
    (void)state;
    const uint64_t full = sizeof(float) * 1920 * 1080;
    const uint64_t usual = memory_at_1080p((hiz_pyramid_desc){0});
    assert_in_range(usual, full / 3, 4500000);
    assert_in_range(memory_at_1080p((hiz_pyramid_desc){.block_size = 4}), full / 12, usual / 3);
    assert_in_range(memory_at_1080p((hiz_pyramid_desc){.extremes = HIZ_EXTREME_BOTH}), 2 * full / 3,
                    2 * usual);
    assert_in_range(memory_at_1080p((hiz_pyramid_desc){.view_count = 3}), full, 3 * usual);
    assert_in_range(memory_at_1080p((hiz_pyramid_desc){.mipmap = HIZ_MIPMAP_FULL_SIZE}),
                    usual + full, usual + 3 * full / 2);
    assert_in_range(memory_at_1080p((hiz_pyramid_desc){.kind = HIZ_KIND_NBUFFER, .max_square = 16}),
                    5 * full, 6 * full);
}

#define FOR_KIND(function, kind)                                                                   \
    {                                                                                              \
#function ", " #kind, function, NULL, fixture_finish_test, (void *)(kind)                  \
    }
#define FOR_BOTH_KINDS(function)                                                                   \
    FOR_KIND(function, HIZ_KIND_HIZ), FOR_KIND(function, HIZ_KIND_NBUFFER)

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOR_BOTH_KINDS(defaults_are_as_documented),
        FOR_BOTH_KINDS(every_block_size_and_extreme_matches),
        FOR_BOTH_KINDS(every_format_matches),
        FOR_BOTH_KINDS(the_margin_follows_the_format),
        FOR_BOTH_KINDS(odd_depths_are_clamped_and_nan_is_far),
        FOR_BOTH_KINDS(pixels_around_the_viewport_do_not_count),
        FOR_BOTH_KINDS(nothing_lingers_from_earlier_rebuilds),
        FOR_BOTH_KINDS(a_resize_invalidates_unless_the_size_is_the_same),
        FOR_BOTH_KINDS(everything_is_visible_while_not_built),
        TEST(short_nbuffers_hold_their_first_levels),
        TEST(memory_follows_what_is_held),
    };
    const struct CMUnitTest with_multisampled_images[] = {
        FOR_BOTH_KINDS(each_sample_is_clamped_at_every_sample_count)};
    if (!fixture_open())
        return EXIT_FAILURE;
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    if (max_image_samples() >= SAMPLES)
        failures += cmocka_run_group_tests(with_multisampled_images, NULL, NULL);
    return fixture_close(failures);
}
