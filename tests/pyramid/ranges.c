/* hiz_query_ranges() against the CPU reference. */
#include "tests/support/support.h"

typedef struct {
    int32_t x, y, width, height;
} rectangle;

typedef struct {
    float nearest, farthest;
} range;

static const range *query_ranges(hiz_pyramid *pyramid, uint32_t view, const rectangle *rectangles,
                                 uint32_t count)
{
    const guarded ranges = make_guarded(2 * count);
    const GLuint buffer = make_buffer(rectangles, count * sizeof *rectangles);
    assert_ok(
        hiz_query_ranges(pyramid, HIZ_DESC(hiz_range_desc, .count = count, .view = view,
                                           .rectangles = HIZ_DESC(hiz_array, .buffer = buffer),
                                           .ranges = &ranges.array)));
    return (const range *)read_guarded(&ranges);
}

/* Clips one axis of a rectangle to the viewport and widens it to whole blocks. Returns false if
 * nothing is left. */
static bool widen(int64_t start, int64_t length, uint32_t size, uint32_t block, uint32_t extent[2])
{
    const int64_t low = start > 0 ? start : 0;
    const int64_t high = start + length < size ? start + length : size;
    extent[0] = (uint32_t)(low / block * block);
    extent[1] = (uint32_t)((high + block - 1) / block * block);
    return low < high;
}

static float expected(const hiz_pyramid_desc *desc, image picture, rectangle area, uint32_t extreme)
{
    const bool greatest = extreme_is_greatest(desc->conventions->depth, extreme);
    uint32_t x[2];
    uint32_t y[2];
    if (!(desc->extremes & extreme) ||
        !widen(area.x, area.width, picture.width, desc->block_size, x) ||
        !widen(area.y, area.height, picture.height, desc->block_size, y))
        return greatest ? 1 : 0;
    return reference_extreme(picture, greatest, x[0], y[0], x[1], y[1]);
}

static void assert_ranges(const hiz_pyramid_desc *desc, image picture, const rectangle *rectangles,
                          const range *ranges, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const rectangle area = rectangles[i];
        const float nearest = expected(desc, picture, area, HIZ_EXTREME_NEAREST);
        const float farthest = expected(desc, picture, area, HIZ_EXTREME_FARTHEST);
        if (ranges[i].nearest != nearest || ranges[i].farthest != farthest)
            fail_msg("kind %u, %ux%u, block %u, square %u: %dx%d at (%d, %d) gives %.9g to %.9g "
                     "instead of %.9g to %.9g",
                     desc->kind, desc->width, desc->height, desc->block_size, desc->max_square,
                     area.width, area.height, area.x, area.y, ranges[i].nearest, ranges[i].farthest,
                     nearest, farthest);
    }
}

static const rectangle *random_rectangles(rng *r, int32_t width, int32_t height, uint32_t count)
{
    const rectangle edge_cases[] = {{0, 0, width, height},
                                    {1, 1, width - 2, height - 2},
                                    {0, height / 2, width, 1},
                                    {width / 2, 0, 1, height},
                                    {width - 1, height - 1, 1, 1},
                                    {3, 3, 0, 5},
                                    {3, 3, 5, -2},
                                    {width, 0, 4, 4},
                                    {-4, -4, 4, 9},
                                    {5, 5, INT32_MAX, INT32_MAX},
                                    {INT32_MAX, 0, INT32_MAX, 4},
                                    {INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX},
                                    {-9, 0, INT32_MIN, 4},
                                    {-2000000000, 2, 2000000007, 3}};
    rectangle *rectangles = scratch(count, sizeof *rectangles);
    memcpy(rectangles, edge_cases, sizeof edge_cases);
    for (uint32_t i = COUNT_OF(edge_cases); i < count; i++) {
        rectangles[i].x = (int32_t)random_between(r, -6, width);
        rectangles[i].y = (int32_t)random_between(r, -6, height);
        rectangles[i].width = (int32_t)random_scale(r, 1, width + 1);
        rectangles[i].height = (int32_t)random_scale(r, 1, height + 1);
    }
    return rectangles;
}

static void check_random_rectangles(rng *r, hiz_pyramid_desc desc, uint32_t count)
{
    const size_t mark = release_mark();
    const uint32_t view_count = desc.view_count ? desc.view_count : 1;
    desc.conventions = conventions_for(HIZ_DEPTH_STANDARD + random_below(r, 2));
    hiz_pyramid *pyramid = make_pyramid(desc);
    const image views = make_noise(r, desc.width, desc.height * view_count);
    assert_ok(rebuild_in_pixels(
        pyramid, HIZ_DESC(hiz_depth_source, .kind = HIZ_SOURCE_MEMORY, .memory = views.depths)));
    const rectangle *rectangles = random_rectangles(r, desc.width, desc.height, count);
    for (uint32_t view = 0; view < view_count; view++)
        assert_ranges(&desc, view_of(views, view, view_count), rectangles,
                      query_ranges(pyramid, view, rectangles, count), count);
    release_since(mark);
}

static void ranges_match_for_every_kind_block_size_and_extreme(void **state)
{
    (void)state;
    rng r = {1};
    hiz_pyramid_desc desc = {0};
    for (desc.kind = HIZ_KIND_HIZ; desc.kind <= HIZ_KIND_NBUFFER; desc.kind++)
        for (desc.block_size = 1; desc.block_size <= 4; desc.block_size *= 2)
            for (int round = 0; round < 12; round++) {
                desc.extremes = HIZ_EXTREME_FARTHEST + round % 3;
                desc.view_count = 1 + round % 2;
                desc.width = (uint32_t)random_scale(&r, 1, 400);
                desc.height = (uint32_t)random_scale(&r, 1, 400);
                check_random_rectangles(&r, desc, 500);
            }
}

static void ranges_match_on_a_whole_screen(void **state)
{
    (void)state;
    rng r = {2};
    hiz_pyramid_desc desc = {
        .width = 1920, .height = 1080, .block_size = 1, .extremes = HIZ_EXTREME_BOTH};
    for (desc.kind = HIZ_KIND_HIZ; desc.kind <= HIZ_KIND_NBUFFER; desc.kind++)
        check_random_rectangles(&r, desc, 300);
}

static void ranges_match_past_an_nbuffers_largest_square(void **state)
{
    (void)state;
    rng r = {3};
    hiz_pyramid_desc desc = {.kind = HIZ_KIND_NBUFFER,
                             .width = 131,
                             .height = 90,
                             .block_size = 1,
                             .extremes = HIZ_EXTREME_BOTH};
    for (desc.max_square = 1; desc.max_square <= 32; desc.max_square *= 2)
        check_random_rectangles(&r, desc, 300);
}

static void a_pyramid_that_is_not_built_gives_the_whole_range(void **state)
{
    (void)state;
    const rectangle area = {2, 2, 8, 8};
    const matrix pixels = pixel_matrix(16, 16);
    for (uint32_t depth = HIZ_DEPTH_STANDARD; depth <= HIZ_DEPTH_REVERSED; depth++) {
        const range whole = {depth == HIZ_DEPTH_REVERSED, depth == HIZ_DEPTH_STANDARD};
        hiz_pyramid *pyramid =
            make_pyramid((hiz_pyramid_desc){.conventions = conventions_for(depth),
                                            .width = 16,
                                            .height = 16,
                                            .extremes = HIZ_EXTREME_BOTH});
        assert_memory_equal(query_ranges(pyramid, 0, &area, 1), &whole, sizeof whole);
        rebuild_from_image(pyramid, make_image(16, 16, 0.5F), &pixels);
        assert_memory_equal(query_ranges(pyramid, 0, &area, 1), (&(range){0.5F, 0.5F}),
                            sizeof whole);
        assert_ok(hiz_pyramid_invalidate(pyramid));
        assert_memory_equal(query_ranges(pyramid, 0, &area, 1), &whole, sizeof whole);
    }
}

static void rectangles_and_ranges_may_be_fields_of_larger_structs(void **state)
{
    (void)state;
    enum { COUNT = 70, STRIDE_WORDS = 5 };
    rng r = {4};
    const hiz_pyramid_desc desc = {.conventions = &gl_conventions,
                                   .width = 50,
                                   .height = 40,
                                   .block_size = 2,
                                   .extremes = HIZ_EXTREME_BOTH};
    hiz_pyramid *pyramid = make_pyramid(desc);
    const image picture = make_noise(&r, desc.width, desc.height);
    rebuild_from_image(pyramid, picture, &identity_matrix);

    const rectangle *rectangles = random_rectangles(&r, desc.width, desc.height, COUNT);
    int32_t structs[COUNT][STRIDE_WORDS] = {0};
    for (size_t i = 0; i < COUNT; i++)
        memcpy(&structs[i][1], &rectangles[i], sizeof(rectangle));
    guarded output = make_guarded(COUNT * STRIDE_WORDS);
    output.array.stride = sizeof structs[0];
    assert_ok(hiz_query_ranges(
        pyramid, HIZ_DESC(hiz_range_desc, .count = COUNT, .ranges = &output.array,
                          .rectangles = HIZ_DESC(hiz_array, .memory = structs, .offset = 4,
                                                 .stride = sizeof structs[0]))));

    const uint32_t *words = read_guarded(&output);
    range ranges[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        memcpy(&ranges[i], &words[i * STRIDE_WORDS], sizeof(range));
        for (size_t between = 2; between < STRIDE_WORDS; between++)
            assert_int_equal(words[i * STRIDE_WORDS + between], GUARD_WORD);
    }
    assert_ranges(&desc, picture, rectangles, ranges, COUNT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(ranges_match_for_every_kind_block_size_and_extreme),
        TEST(ranges_match_on_a_whole_screen),
        TEST(ranges_match_past_an_nbuffers_largest_square),
        TEST(a_pyramid_that_is_not_built_gives_the_whole_range),
        TEST(rectangles_and_ranges_may_be_fields_of_larger_structs),
    };
    return RUN_TESTS(tests);
}
