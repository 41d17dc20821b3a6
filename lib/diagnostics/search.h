/* Tries the conventions that the host might have meant. */
#ifndef HIZ_DIAGNOSTICS_SEARCH_H
#define HIZ_DIAGNOSTICS_SEARCH_H

#include "lib/diagnostics/fit.h"

typedef struct {
    hiz_conventions conventions;
    bool drops_origin, is_range_estimated;
    hiz_fit fit;
} hiz_hypothesis;

/* All that is known of one view. */
typedef struct {
    uint32_t index;
    const hiz_boxes *boxes;
    const float *matrix;
    const double *origin; /* NULL if none was given */
    hiz_samples samples;
    hiz_hypothesis stated;
    hiz_rays stated_rays, other_rays;
} hiz_checked_view;

/* Whether the depth agrees with the boxes, taken by itself. */
bool hiz_is_plausible(const hiz_fit *fit);

/* False if no other conventions fit clearly better than the stated ones. */
bool hiz_search_conventions(hiz_checked_view *view, hiz_hypothesis *found);

#endif
