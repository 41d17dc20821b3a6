/* Both kinds of pyramid against the CPU reference, at every small size and at screen sizes. */
#include "tests/support/support.h"

/* Builds a pyramid from noise. With `inset`, the noise is a viewport within a larger texture. */
static void check_size(rng *r, hiz_pyramid_desc desc, uint32_t depth, bool inset)
{
    const size_t mark = release_mark();
    const uint32_t x = inset ? random_below(r, 4) : 0;
    const uint32_t y = inset ? random_below(r, 4) : 0;
    const image whole = make_noise(r, desc.width + 2 * x, desc.height + 2 * y);
    desc.conventions = conventions_for(depth);
    hiz_pyramid *pyramid = make_pyramid(desc);
    const GLuint texture =
        make_depth_texture(GL_DEPTH_COMPONENT32F, whole.width, whole.height, whole.depths);
    assert_ok(rebuild_in_pixels(pyramid, HIZ_DESC(hiz_depth_source, .name = texture,
                                                  .viewport = {x, y, desc.width, desc.height})));

    const uint32_t top = 1U << pyramid_info(pyramid).last_level;
    assert_true(top >= desc.width && top >= desc.height);
    assert_levels(pyramid, depth, crop(whole, x, y, desc.width, desc.height), 0);
    release_since(mark);
}

static void check_size_with_random_options(rng *r, uint32_t kind, uint32_t width, uint32_t height)
{
    hiz_pyramid_desc desc = {.kind = kind, .width = width, .height = height};
    desc.block_size = 1U << random_below(r, 3);
    desc.extremes = HIZ_EXTREME_FARTHEST + random_below(r, 3);
    const uint32_t depth = HIZ_DEPTH_STANDARD + random_below(r, 2);
    check_size(r, desc, depth, random_chance(r, 0.5));
}

static void check_small_sizes(uint32_t kind)
{
    rng r = {kind};
    for (uint32_t i = 0; i < 64 * 64; i += size_step())
        check_size_with_random_options(&r, kind, 1 + i % 64, 1 + i / 64);
}

static void pyramids_match_at_every_size_to_64(void **state)
{
    (void)state;
    check_small_sizes(HIZ_KIND_HIZ);
}

static void nbuffers_match_at_every_size_to_64(void **state)
{
    (void)state;
    check_small_sizes(HIZ_KIND_NBUFFER);
}

static void both_kinds_match_around_powers_of_two(void **state)
{
    (void)state;
    rng r = {3};
    for (uint32_t kind = HIZ_KIND_HIZ; kind <= HIZ_KIND_NBUFFER; kind++)
        for (uint32_t power = 64; power <= 8192; power *= 2)
            for (uint32_t side = power - 1; side <= power + 1; side++) {
                const uint32_t other = 1 + random_below(&r, 32768 / power);
                check_size_with_random_options(&r, kind, side, other);
                check_size_with_random_options(&r, kind, other, side);
            }
}

static void both_kinds_match_at_the_longest_side(void **state)
{
    (void)state;
    rng r = {4};
    const uint32_t longest = fixture.capabilities.max_size;
    for (uint32_t kind = HIZ_KIND_HIZ; kind <= HIZ_KIND_NBUFFER; kind++) {
        check_size(&r, (hiz_pyramid_desc){.kind = kind, .width = longest, .height = 3},
                   HIZ_DEPTH_STANDARD, false);
        check_size(&r, (hiz_pyramid_desc){.kind = kind, .width = 3, .height = longest},
                   HIZ_DEPTH_REVERSED, false);
    }
}

static void pyramids_match_at_screen_sizes(void **state)
{
    (void)state;
    static const uint32_t screens[][2] = {{800, 600},   {1280, 720},  {1366, 768}, {1170, 2532},
                                          {1920, 1080}, {2560, 1440}, {3840, 2160}};
    rng r = {5};
    for (size_t i = 0; i < COUNT_OF(screens); i++)
        check_size(&r, (hiz_pyramid_desc){.width = screens[i][0], .height = screens[i][1]},
                   HIZ_DEPTH_STANDARD + i % 2, false);
    for (uint32_t block_size = 1; block_size <= 4; block_size *= 2)
        check_size(&r,
                   (hiz_pyramid_desc){.width = 1366,
                                      .height = 768,
                                      .block_size = block_size,
                                      .extremes = HIZ_EXTREME_BOTH},
                   HIZ_DEPTH_REVERSED, true);
}

static void nbuffers_match_at_screen_sizes(void **state)
{
    (void)state;
    static const hiz_pyramid_desc screens[] = {
        {.kind = HIZ_KIND_NBUFFER, .width = 1920, .height = 1080},
        {.kind = HIZ_KIND_NBUFFER,
         .width = 1280,
         .height = 720,
         .block_size = 2,
         .extremes = HIZ_EXTREME_BOTH},
        {.kind = HIZ_KIND_NBUFFER, .width = 3840, .height = 2160, .block_size = 4}};
    rng r = {6};
    for (size_t i = 0; i < COUNT_OF(screens); i++)
        check_size(&r, screens[i], HIZ_DEPTH_STANDARD + i % 2, false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(pyramids_match_at_every_size_to_64),    TEST(nbuffers_match_at_every_size_to_64),
        TEST(both_kinds_match_around_powers_of_two), TEST(both_kinds_match_at_the_longest_side),
        TEST(pyramids_match_at_screen_sizes),        TEST(nbuffers_match_at_screen_sizes),
    };
    return RUN_TESTS(tests);
}
