/* A sample of one view's depth: one texel of the finest level from each cell of a grid. */
#ifndef HIZ_DIAGNOSTICS_SAMPLES_H
#define HIZ_DIAGNOSTICS_SAMPLES_H

#include "lib/pyramid/pyramid.h"

enum { HIZ_GRID_SIZE = 32, HIZ_MAX_SAMPLES = HIZ_GRID_SIZE * HIZ_GRID_SIZE, HIZ_NO_SAMPLE = -1 };

typedef struct {
    double at[2]; /* the texel's centre: -1 to 1 across the viewport, from row 0 */
    float depth;
    uint32_t cell;
} hiz_sample;

typedef struct {
    uint32_t pixels[2], texels[2], cells[2], block_size;
    double depth_step; /* of a fixed-point format; 0 for floats */
    /* The shares of the image at the two ends of the depth range. That is taken for background,
     * which is never sampled. */
    double near_share, far_share;
    uint32_t count;
    hiz_sample at[HIZ_MAX_SAMPLES];   /* in order of rising depth */
    int16_t of_cell[HIZ_MAX_SAMPLES]; /* an index or HIZ_NO_SAMPLE, in rows of HIZ_GRID_SIZE */
} hiz_samples;

/* Waits for the GPU. */
hiz_status hiz_samples_take(hiz_pyramid *pyramid, uint32_t view, hiz_samples *samples);

/* The column or row of the grid at a coordinate from -1 to 1, or the nearest one. */
uint32_t hiz_samples_cell(const hiz_samples *samples, int axis, double at);

#endif
