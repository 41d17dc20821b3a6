#include "tests/support/reference.h"

#include <string.h>

static uint32_t at_most(uint32_t value, uint32_t limit)
{
    return value < limit ? value : limit;
}

image make_image(uint32_t width, uint32_t height, float depth)
{
    const image picture = {width, height, scratch((size_t)width * height, sizeof(float))};
    fill_rectangle(picture, 0, 0, width, height, depth);
    return picture;
}

image make_noise(rng *r, uint32_t width, uint32_t height)
{
    const image picture = make_image(width, height, 0);
    const double across = random_between(r, -0.4, 0.4) / width;
    const double up = random_between(r, -0.4, 0.4) / height;
    for (uint32_t y = 0; y < height; y++)
        for (uint32_t x = 0; x < width; x++)
            picture.depths[(size_t)y * width + x] =
                (float)(random_between(r, 0.41, 0.59) + across * (x - 0.5 * width) +
                        up * (y - 0.5 * height));
    return picture;
}

void fill_rectangle(image picture, uint32_t x, uint32_t y, uint32_t width, uint32_t height,
                    float depth)
{
    assert_true(x + width <= picture.width && y + height <= picture.height);
    for (size_t row = y; row < y + height; row++)
        for (size_t column = x; column < x + width; column++)
            picture.depths[row * picture.width + column] = depth;
}

image crop(image picture, uint32_t x, uint32_t y, uint32_t width, uint32_t height)
{
    const image part = make_image(width, height, 0);
    for (size_t row = 0; row < height; row++)
        memcpy(&part.depths[row * width], &picture.depths[(y + row) * picture.width + x],
               width * sizeof(float));
    return part;
}

image reverse_image(image picture)
{
    const image reversed = make_image(picture.width, picture.height, 0);
    for (size_t i = 0; i < (size_t)picture.width * picture.height; i++)
        reversed.depths[i] = 1 - picture.depths[i];
    return reversed;
}

image view_of(image views, uint32_t view, uint32_t view_count)
{
    const uint32_t height = views.height / view_count;
    return (image){views.width, height, views.depths + (size_t)view * height * views.width};
}

bool extreme_is_greatest(uint32_t depth, uint32_t extreme)
{
    return (depth == HIZ_DEPTH_REVERSED) == (extreme == HIZ_EXTREME_NEAREST);
}

float reference_extreme(image picture, bool greatest, uint32_t x0, uint32_t y0, uint32_t x1,
                        uint32_t y1)
{
    float extreme = picture.depths[(size_t)y0 * picture.width + x0];
    x1 = at_most(x1, picture.width);
    y1 = at_most(y1, picture.height);
    for (size_t y = y0; y < y1; y++)
        for (size_t x = x0; x < x1; x++) {
            const float depth = picture.depths[y * picture.width + x];
            if (greatest ? depth > extreme : depth < extreme)
                extreme = depth;
        }
    return extreme;
}

/* Reduces along each row and transposes the result. Doing that twice reduces squares. */
static image reduce_rows(image picture, bool greatest, uint32_t side, uint32_t step)
{
    const image turned = make_image(picture.height, (picture.width + step - 1) / step, 0);
    for (uint32_t y = 0; y < picture.height; y++)
        for (uint32_t x = 0; x < turned.height; x++)
            turned.depths[(size_t)x * turned.width + y] =
                reference_extreme(picture, greatest, x * step, y, x * step + side, y + 1);
    return turned;
}

image reference_level(image picture, bool greatest, uint32_t side, uint32_t step)
{
    return reduce_rows(reduce_rows(picture, greatest, side, step), greatest, side, step);
}

image reference_mipmap_level(image picture, bool greatest, uint32_t level)
{
    const uint32_t width = picture.width >> level ? picture.width >> level : 1;
    const uint32_t height = picture.height >> level ? picture.height >> level : 1;
    const image reduced = make_image(width, height, 0);
    for (uint32_t y = 0; y < height; y++)
        for (uint32_t x = 0; x < width; x++)
            reduced.depths[(size_t)y * width + x] =
                reference_extreme(picture, greatest, x << level, y << level,
                                  x + 1 == width ? picture.width : (x + 1) << level,
                                  y + 1 == height ? picture.height : (y + 1) << level);
    return reduced;
}
