#include "lib/diagnostics/samples.h"

#include "lib/base/numbers.h"

#include <math.h>
#include <stdlib.h>

static bool is_background(const hiz_conventions *conventions, float depth)
{
    /* Among plain distances, 1 is a depth like any other. */
    bool are_distances = conventions->encoding == HIZ_ENCODING_LINEAR &&
                         conventions->encoding_range[0] == 0 && conventions->encoding_range[1] == 1;
    return depth <= 0 || (depth == 1 && !are_distances) || !isfinite(depth);
}

static void measure_background(const hiz_conventions *conventions, const float *depths,
                               size_t count, hiz_samples *samples)
{
    size_t near = 0, far = 0;
    for (size_t i = 0; i < count; i++) {
        if (!is_background(conventions, depths[i]))
            continue;
        bool is_near = (depths[i] <= 0) == (conventions->depth == HIZ_DEPTH_STANDARD);
        near += is_near;
        far += !is_near;
    }
    samples->near_share = (double)near / (double)count;
    samples->far_share = (double)far / (double)count;
}

static uint32_t first_texel(const hiz_samples *samples, int axis, uint32_t cell)
{
    return hiz_divide_up(cell * samples->texels[axis], samples->cells[axis]);
}

uint32_t hiz_samples_cell(const hiz_samples *samples, int axis, double at)
{
    double texel = (at + 1) / 2 * samples->pixels[axis] / samples->block_size;
    uint32_t last = samples->texels[axis] - 1;
    uint32_t within = texel > 0 ? (texel < last ? (uint32_t)texel : last) : 0;
    return within * samples->cells[axis] / samples->texels[axis];
}

/* Takes the first texel that was drawn, from a random start, so that small objects are found. */
static void sample_cell(const hiz_conventions *conventions, const float *depths, uint32_t column,
                        uint32_t row, uint64_t *random, hiz_samples *samples)
{
    uint32_t left = first_texel(samples, 0, column), bottom = first_texel(samples, 1, row);
    uint32_t width = first_texel(samples, 0, column + 1) - left;
    uint32_t count = width * (first_texel(samples, 1, row + 1) - bottom);
    uint32_t start = hiz_random_below(random, count);
    for (uint32_t i = start; i < start + count; i++) {
        const uint32_t texel[2] = {left + i % count % width, bottom + i % count / width};
        float depth = depths[(size_t)texel[1] * samples->texels[0] + texel[0]];
        if (is_background(conventions, depth))
            continue;
        hiz_sample *sample = &samples->at[samples->count++];
        *sample = (hiz_sample){.depth = depth, .cell = row * HIZ_GRID_SIZE + column};
        for (int axis = 0; axis < 2; axis++)
            sample->at[axis] =
                (2.0 * texel[axis] + 1) * samples->block_size / samples->pixels[axis] - 1;
        return;
    }
}

static int compare_depths(const void *a, const void *b)
{
    const hiz_sample *first = a, *second = b;
    if (first->depth != second->depth)
        return first->depth < second->depth ? -1 : 1;
    return (int)first->cell - (int)second->cell;
}

static void sample_image(const hiz_conventions *conventions, const float *depths,
                         hiz_samples *samples)
{
    uint64_t random = 1;
    for (uint32_t row = 0; row < samples->cells[1]; row++)
        for (uint32_t column = 0; column < samples->cells[0]; column++)
            sample_cell(conventions, depths, column, row, &random, samples);
    qsort(samples->at, samples->count, sizeof *samples->at, compare_depths);
    for (int cell = 0; cell < HIZ_MAX_SAMPLES; cell++)
        samples->of_cell[cell] = HIZ_NO_SAMPLE;
    for (uint32_t i = 0; i < samples->count; i++)
        samples->of_cell[samples->at[i].cell] = (int16_t)i;
}

hiz_status hiz_samples_take(hiz_pyramid *pyramid, uint32_t view, hiz_samples *samples)
{
    hiz_pyramid_info info = {.struct_size = sizeof info};
    HIZ_TRY(hiz_pyramid_get_info(pyramid, &info));
    *samples = (hiz_samples){.pixels = {info.width, info.height},
                             .block_size = 1U << info.first_level,
                             .depth_step = pyramid->last_rebuild.precision.step};
    for (int axis = 0; axis < 2; axis++) {
        samples->texels[axis] = hiz_divide_up(samples->pixels[axis], samples->block_size);
        samples->cells[axis] = hiz_min(samples->texels[axis], HIZ_GRID_SIZE);
    }

    size_t count = (size_t)samples->texels[0] * samples->texels[1];
    float *depths = malloc(count * sizeof *depths);
    if (!depths)
        return HIZ_FAIL(pyramid->context, HIZ_ERROR_MEMORY,
                        "out of memory for a copy of the depth");
    hiz_status status = hiz_pyramid_read_level(
        pyramid, HIZ_DESC(hiz_level_desc, .level = info.first_level, .depths = depths,
                          .capacity = count, .view = view));
    if (status == HIZ_OK) {
        measure_background(&pyramid->conventions, depths, count, samples);
        sample_image(&pyramid->conventions, depths, samples);
    }
    free(depths);
    return status;
}
