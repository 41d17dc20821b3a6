/* Reads the standard mipmapped texture as a host's shader would, and compares it with the CPU
 * reference. */
#include "tests/support/support.h"

static uint32_t chain_length(uint32_t width, uint32_t height)
{
    uint32_t levels = 1;
    while ((width | height) >> levels)
        levels++;
    return levels;
}

static void assert_mipmap(hiz_pyramid *pyramid, const hiz_pyramid_desc *desc, image views)
{
    const hiz_pyramid_info info = pyramid_info(pyramid);
    const uint32_t skipped = desc->mipmap == HIZ_MIPMAP_HALF_SIZE;
    const uint32_t width = info.width > 1 ? info.width >> skipped : 1;
    const uint32_t height = info.height > 1 ? info.height >> skipped : 1;
    assert_int_equal(info.mipmap_levels, chain_length(width, height));

    const uint32_t usual = info.extremes == HIZ_EXTREME_BOTH ? HIZ_EXTREME_FARTHEST : info.extremes;
    const bool greatest = extreme_is_greatest(desc->conventions->depth,
                                              desc->mipmap_extreme ? desc->mipmap_extreme : usual);
    const image *levels = read_mipmap(pyramid, width, height);
    for (uint32_t level = 0; level < info.mipmap_levels; level++)
        for (uint32_t view = 0; view < info.view_count; view++) {
            char what[128];
            snprintf(what, sizeof what, "kind %u, %ux%u, block %u, mipmap %u, view %u, level %u",
                     info.kind, info.width, info.height, 1U << info.first_level, desc->mipmap, view,
                     level);
            assert_images_equal(view_of(levels[level], view, info.view_count),
                                reference_mipmap_level(view_of(views, view, info.view_count),
                                                       greatest, level + skipped),
                                0, what);
        }
}

/* Rebuilds from noise at (inset, inset) of a texture, and returns that noise. */
static image rebuild_from_noise(rng *r, hiz_pyramid *pyramid, uint32_t inset)
{
    const hiz_pyramid_info info = pyramid_info(pyramid);
    const image whole = make_noise(r, info.width + 2 * inset, info.height + 2 * inset);
    const GLuint texture =
        make_depth_texture(GL_DEPTH_COMPONENT32F, whole.width, whole.height, whole.depths);
    assert_ok(
        rebuild_in_pixels(pyramid, HIZ_DESC(hiz_depth_source, .name = texture,
                                            .viewport = {inset, inset, info.width, info.height})));
    return crop(whole, inset, inset, info.width, info.height);
}

static void check_size(rng *r, uint32_t mipmap, uint32_t width, uint32_t height)
{
    const size_t mark = release_mark();
    hiz_pyramid_desc desc = {.width = width, .height = height, .mipmap = mipmap};
    desc.conventions = conventions_for(HIZ_DEPTH_STANDARD + random_below(r, 2));
    desc.extremes = HIZ_EXTREME_FARTHEST + random_below(r, 2);
    hiz_pyramid *pyramid = make_pyramid(desc);
    assert_mipmap(pyramid, &desc, rebuild_from_noise(r, pyramid, random_below(r, 2)));
    release_since(mark);
}

static void check_small_sizes(uint32_t mipmap)
{
    rng r = {mipmap};
    for (uint32_t i = 0; i < 64 * 64; i += size_step())
        check_size(&r, mipmap, 1 + i % 64, 1 + i / 64);
}

static void full_size_matches_at_every_size_to_64(void **state)
{
    (void)state;
    check_small_sizes(HIZ_MIPMAP_FULL_SIZE);
}

static void half_size_matches_at_every_size_to_64(void **state)
{
    (void)state;
    check_small_sizes(HIZ_MIPMAP_HALF_SIZE);
}

static void it_matches_at_screen_sizes_and_odd_ones(void **state)
{
    (void)state;
    static const uint32_t sizes[][2] = {{65, 65},    {127, 129},  {255, 191},  {513, 511},
                                        {4095, 7},   {5, 4097},   {8193, 2},   {1, 5000},
                                        {1280, 720}, {1366, 768}, {1920, 1080}};
    rng r = {3};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        check_size(&r, HIZ_MIPMAP_FULL_SIZE, sizes[i][0], sizes[i][1]);
        check_size(&r, HIZ_MIPMAP_HALF_SIZE, sizes[i][0], sizes[i][1]);
    }
    check_size(&r, HIZ_MIPMAP_FULL_SIZE, 3840, 2160);
}

static void it_goes_with_every_kind_block_size_and_extreme(void **state)
{
    (void)state;
    rng r = {4};
    hiz_pyramid_desc desc = {.width = 203, .height = 135, .extremes = HIZ_EXTREME_BOTH};
    for (desc.kind = HIZ_KIND_HIZ; desc.kind <= HIZ_KIND_NBUFFER; desc.kind++)
        for (desc.block_size = 1; desc.block_size <= 4; desc.block_size *= 2)
            for (desc.mipmap = 1; desc.mipmap <= HIZ_MIPMAP_HALF_SIZE; desc.mipmap++) {
                desc.conventions = conventions_for(HIZ_DEPTH_STANDARD + random_below(&r, 2));
                desc.mipmap_extreme = (desc.mipmap_extreme + 1) % HIZ_EXTREME_BOTH;
                hiz_pyramid *pyramid = make_pyramid(desc);
                const image picture = rebuild_from_noise(&r, pyramid, 3);
                assert_mipmap(pyramid, &desc, picture);
                assert_levels(pyramid, desc.conventions->depth, picture, 0);
            }
}

static void several_views_make_an_array(void **state)
{
    (void)state;
    rng r = {5};
    hiz_pyramid_desc desc = {
        .conventions = &gl_conventions, .width = 141, .height = 75, .view_count = 3};
    for (desc.mipmap = HIZ_MIPMAP_FULL_SIZE; desc.mipmap <= HIZ_MIPMAP_HALF_SIZE; desc.mipmap++) {
        hiz_pyramid *pyramid = make_pyramid(desc);
        const image views = make_noise(&r, desc.width, desc.height * desc.view_count);
        const GLuint texture = make_layered_texture(GL_TEXTURE_2D_ARRAY, GL_R32F, desc.width,
                                                    desc.height, desc.view_count, views.depths);
        assert_ok(rebuild_in_pixels(pyramid, HIZ_DESC(hiz_depth_source, .name = texture,
                                                      .kind = HIZ_SOURCE_TEXTURE_2D_ARRAY)));
        assert_mipmap(pyramid, &desc, views);
    }
}

static void it_follows_rebuilds_and_resizes_and_dies_with_its_pyramid(void **state)
{
    (void)state;
    rng r = {6};
    const hiz_pyramid_desc desc = {.conventions = &gl_conventions,
                                   .width = 300,
                                   .height = 131,
                                   .mipmap = HIZ_MIPMAP_FULL_SIZE};
    const size_t mark = release_mark();
    hiz_pyramid *pyramid = make_pyramid(desc);
    GLuint texture = pyramid_info(pyramid).mipmap_texture;
    for (int frame = 0; frame < 4; frame++)
        assert_mipmap(pyramid, &desc, rebuild_from_noise(&r, pyramid, 0));
    assert_int_equal(pyramid_info(pyramid).mipmap_texture, texture);

    assert_ok(hiz_pyramid_resize(pyramid, 77, 260));
    assert_false(glIsTexture(texture));
    assert_mipmap(pyramid, &desc, rebuild_from_noise(&r, pyramid, 0));

    texture = pyramid_info(pyramid).mipmap_texture;
    release_since(mark);
    assert_false(glIsTexture(texture));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(full_size_matches_at_every_size_to_64),
        TEST(half_size_matches_at_every_size_to_64),
        TEST(it_matches_at_screen_sizes_and_odd_ones),
        TEST(it_goes_with_every_kind_block_size_and_extreme),
        TEST(several_views_make_an_array),
        TEST(it_follows_rebuilds_and_resizes_and_dies_with_its_pyramid),
    };
    return RUN_TESTS(tests);
}
