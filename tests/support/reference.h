/* Holds depth images on the CPU and reduces them as hiz.h defines. The code is simple, not fast. */
#ifndef TESTS_SUPPORT_REFERENCE_H
#define TESTS_SUPPORT_REFERENCE_H

#include "tests/support/fixture.h"
#include "tests/support/random.h"

typedef struct {
    uint32_t width, height;
    float *depths; /* row 0 first; released after the test */
} image;

image make_image(uint32_t width, uint32_t height, float depth);
/* The noise lies on a random slope, so that neighbouring blocks have different extremes at every
 * level. */
image make_noise(rng *r, uint32_t width, uint32_t height);
void fill_rectangle(image picture, uint32_t x, uint32_t y, uint32_t width, uint32_t height,
                    float depth);
image crop(image picture, uint32_t x, uint32_t y, uint32_t width, uint32_t height);

/* Each depth d becomes 1 - d: the same picture under reversed Z. */
image reverse_image(image picture);
/* Returns one view of an image that holds several equal-sized views, stacked upwards. */
image view_of(image views, uint32_t view, uint32_t view_count);

/* Returns whether that HIZ_EXTREME_* is the greatest window depth under that HIZ_DEPTH_*. */
bool extreme_is_greatest(uint32_t depth, uint32_t extreme);

/* The extreme of the pixels from (x0, y0) up to (x1, y1) exclusive, clipped to the picture. */
float reference_extreme(image picture, bool greatest, uint32_t x0, uint32_t y0, uint32_t x1,
                        uint32_t y1);
/* Texel (x, y) covers the `side` x `side` pixels from (x, y) * step. */
image reference_level(image picture, bool greatest, uint32_t side, uint32_t step);
image reference_mipmap_level(image picture, bool greatest, uint32_t level);

#endif
