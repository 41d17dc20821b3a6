#include "tests/support/levels.h"

#include <math.h>
#include <stdio.h>

float format_tolerance(GLenum format)
{
    switch (format) {
    case GL_DEPTH_COMPONENT16:
        return 0x1.1p-16F;
    case GL_DEPTH_COMPONENT24:
    case GL_DEPTH24_STENCIL8:
        return 0x3p-24F;
    default:
        return 0;
    }
}

void assert_images_equal(image got, image wanted, float tolerance, const char *what)
{
    assert_int_equal(got.width, wanted.width);
    assert_int_equal(got.height, wanted.height);
    for (size_t i = 0; i < (size_t)got.width * got.height; i++)
        if (!(fabsf(got.depths[i] - wanted.depths[i]) <= tolerance))
            fail_msg("%s: texel (%zu, %zu) is %.9g instead of %.9g", what, i % got.width,
                     i / got.width, got.depths[i], wanted.depths[i]);
}

static uint32_t texel_step(const hiz_pyramid_info *info, uint32_t level)
{
    return 1U << (info->kind == HIZ_KIND_NBUFFER ? info->first_level : level);
}

image read_level(hiz_pyramid *pyramid, uint32_t level, uint32_t extreme, uint32_t view)
{
    const hiz_pyramid_info info = pyramid_info(pyramid);
    const uint32_t step = texel_step(&info, level);
    const image got =
        make_image((info.width + step - 1) / step, (info.height + step - 1) / step, NAN);
    assert_ok(hiz_pyramid_read_level(pyramid,
                                     HIZ_DESC(hiz_level_desc, .level = level, .depths = got.depths,
                                              .capacity = (uint64_t)got.width * got.height,
                                              .extreme = extreme, .view = view)));
    return got;
}

/* Derives an N-buffer level from the one below. Reducing every large square from its pixels would
 * take minutes. */
static image double_squares(image below, bool greatest, uint32_t apart)
{
    const image level = make_image(below.width, below.height, 0);
    for (uint32_t y = 0; y < level.height; y++)
        for (uint32_t x = 0; x < level.width; x++) {
            const float *at = &below.depths[(size_t)y * level.width + x];
            const size_t right = x + apart < level.width ? apart : 0;
            const size_t up = y + apart < level.height ? (size_t)apart * level.width : 0;
            float four[] = {at[0], at[right], at[up], at[right + up]};
            level.depths[(size_t)y * level.width + x] =
                reference_extreme((image){4, 1, four}, greatest, 0, 0, 4, 1);
        }
    return level;
}

static void assert_view(hiz_pyramid *pyramid, bool greatest, uint32_t extreme, uint32_t view,
                        image picture, float tolerance)
{
    enum { LARGEST_PLAIN_SQUARE = 8 };
    const hiz_pyramid_info info = pyramid_info(pyramid);
    image wanted = picture;
    for (uint32_t level = info.first_level; level <= info.last_level; level++) {
        const uint32_t side = 1U << level;
        const uint32_t step = texel_step(&info, level);
        wanted = info.kind == HIZ_KIND_NBUFFER && side > LARGEST_PLAIN_SQUARE
                     ? double_squares(wanted, greatest, side / 2 / step)
                     : reference_level(picture, greatest, side, step);
        char what[128];
        snprintf(what, sizeof what, "kind %u, %ux%u, block %u, extreme %u of %u, view %u, level %u",
                 info.kind, info.width, info.height, 1U << info.first_level, extreme, info.extremes,
                 view, level);
        assert_images_equal(read_level(pyramid, level, extreme, view), wanted, tolerance, what);
    }
}

void assert_extreme(hiz_pyramid *pyramid, uint32_t depth, uint32_t extreme, image views,
                    float tolerance)
{
    const hiz_pyramid_info info = pyramid_info(pyramid);
    assert_in_range(info.first_level, 0, info.last_level);
    assert_int_equal(info.width, views.width);
    assert_int_equal(info.height * info.view_count, views.height);
    for (uint32_t view = 0; view < info.view_count; view++) {
        const size_t mark = release_mark();
        assert_view(pyramid, extreme_is_greatest(depth, extreme), extreme, view,
                    view_of(views, view, info.view_count), tolerance);
        release_since(mark);
    }
}

void assert_levels(hiz_pyramid *pyramid, uint32_t depth, image views, float tolerance)
{
    const uint32_t held = pyramid_info(pyramid).extremes;
    assert_in_range(held, HIZ_EXTREME_FARTHEST, HIZ_EXTREME_BOTH);
    for (uint32_t extreme = HIZ_EXTREME_FARTHEST; extreme <= HIZ_EXTREME_NEAREST; extreme++)
        if (held & extreme)
            assert_extreme(pyramid, depth, extreme, views, tolerance);
}
