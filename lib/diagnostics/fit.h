/* How well the sampled depth, read under some conventions, agrees with the boxes on its rays. */
#ifndef HIZ_DIAGNOSTICS_FIT_H
#define HIZ_DIAGNOSTICS_FIT_H

#include "lib/diagnostics/rays.h"

typedef struct {
    uint32_t with_box; /* samples whose rays meet a box */
    uint32_t within;   /* samples that lie in one */
    /* The log likelihood ratio against depths that are dealt to the rays at random. A box that
     * would hold any sample's depth, such as a room, adds nothing to it. */
    double evidence;
    bool is_within[HIZ_MAX_SAMPLES];
} hiz_fit;

hiz_fit hiz_fit_measure(const hiz_samples *samples, const hiz_rays *rays,
                        const hiz_conventions *conventions);

/* Ranks fits. Uniform depth gives no evidence, so samples within boxes also count a little. */
static inline double hiz_fit_score(const hiz_fit *fit)
{
    return fit->evidence + 0.25 * fit->within;
}

#endif
