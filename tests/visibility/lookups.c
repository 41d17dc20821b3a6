/* COARSE and FAST read exactly the cells of a Hi-Z pyramid that hiz.h says they do. */
#include "tests/support/support.h"

enum { RECTANGLES = 600 };
/* This step is larger than any rounding error, and smaller than most differences in the noise. */
static const float DEPTH_STEP = 4e-6F;

typedef struct {
    uint32_t first[2], last[2];
} rectangle;

static rectangle random_rectangle(rng *r, const uint32_t size[2])
{
    rectangle pixels;
    for (int axis = 0; axis < 2; axis++) {
        const uint32_t length = (uint32_t)random_scale(r, 1, size[axis] + 1.0);
        pixels.first[axis] = random_below(r, size[axis] - length + 1);
        pixels.last[axis] = pixels.first[axis] + length - 1;
    }
    return pixels;
}

/* Returns the farthest depth in the cells that the rectangle touches, at the finest level where it
 * touches at most `most` cells along each axis. */
static float farthest_around(image picture, rectangle pixels, uint32_t side, uint32_t most)
{
    const uint32_t *first = pixels.first, *last = pixels.last;
    while (last[0] / side - first[0] / side >= most || last[1] / side - first[1] / side >= most)
        side *= 2;
    return reference_extreme(picture, true, first[0] / side * side, first[1] / side * side,
                             (last[0] / side + 1) * side, (last[1] / side + 1) * side);
}

/* The box covers the centres of exactly those pixels. Where it is one pixel wide, it may instead
 * lie inside the pixel and miss the centre. */
static box flat_box_over(rng *r, rectangle pixels, float depth)
{
    box flat = {{0, 0, depth}, {0, 0, depth}};
    for (int axis = 0; axis < 2; axis++) {
        flat.min[axis] = (float)(pixels.first[axis] + random_between(r, -0.3, 0.45));
        flat.max[axis] = (float)(pixels.last[axis] + random_between(r, 0.55, 1.3));
        if (pixels.first[axis] == pixels.last[axis] && random_chance(r, 0.5))
            flat.min[axis] = flat.max[axis] =
                (float)(pixels.first[axis] + random_between(r, 0.05, 0.95));
    }
    return flat;
}

static void assert_lookups(rng *r, image picture, uint32_t block_size, uint32_t precision)
{
    const uint32_t size[] = {picture.width, picture.height};
    const matrix in_pixels = pixel_matrix(size[0], size[1]);
    hiz_pyramid *pyramid = make_pyramid(
        (hiz_pyramid_desc){.width = size[0], .height = size[1], .block_size = block_size});
    box(*pairs)[2] = scratch(RECTANGLES, sizeof *pairs);
    for (uint32_t i = 0; i < RECTANGLES; i++) {
        const rectangle pixels = random_rectangle(r, size);
        const float farthest =
            farthest_around(picture, pixels, block_size, precision == HIZ_PRECISION_FAST ? 4 : 2);
        pairs[i][0] = flat_box_over(r, pixels, farthest);
        pairs[i][1] = flat_box_over(r, pixels, farthest + DEPTH_STEP);
    }
    /* Rebuilds alternate between two copies of the top levels, so both are tested. */
    for (int turn = 0; turn < 2; turn++) {
        rebuild_from_image(pyramid, picture, &in_pixels);
        const uint32_t *flags = query_boxes(pyramid, (hiz_query_desc){.precision = precision},
                                            pairs[0], 2 * RECTANGLES, HIZ_RESULT_FLAG);
        for (uint32_t i = 0; i < 2 * RECTANGLES; i++)
            if (flags[i] != (i % 2 == 0))
                fail_msg("%ux%u, blocks of %u, precision %u: box %u gives %u", size[0], size[1],
                         block_size, precision, i, flags[i]);
    }
}

static void a_box_is_hidden_just_behind_the_farthest_of_its_cells(void **state)
{
    (void)state;
    const uint32_t sizes[][2] = {{1, 1}, {3, 2}, {1, 37}, {64, 64}, {700, 3}, {331, 187}};
    rng r = {1};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const image picture = make_noise(&r, sizes[i][0], sizes[i][1]);
        for (uint32_t block_size = 1; block_size <= 4; block_size *= 2) {
            assert_lookups(&r, picture, block_size, HIZ_PRECISION_COARSE);
            assert_lookups(&r, picture, block_size, HIZ_PRECISION_FAST);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(a_box_is_hidden_just_behind_the_farthest_of_its_cells)};
    return RUN_TESTS(tests);
}
