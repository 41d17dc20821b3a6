/* Finds the encoding_range of logarithmic or linear depth. */
#ifndef HIZ_DIAGNOSTICS_RANGES_H
#define HIZ_DIAGNOSTICS_RANGES_H

#include "lib/diagnostics/fit.h"

enum { HIZ_USUAL_RANGES = 3 };

/* Puts the ends in the order that the encoding and the depth direction call for. False, with
 * nothing changed, if they make no range. */
bool hiz_range_set(hiz_conventions *conventions, double near, double far);

/* Sets the conventions' range to one that hosts often use: from the matrix's near plane to its far
 * plane, from 0 to its far plane, or plain distances. False if this one cannot be used. */
bool hiz_range_guess(const hiz_camera *camera, int which, hiz_conventions *conventions);

/* Sets it to the one that fits the samples best. False if none was found. */
bool hiz_range_estimate(const hiz_samples *samples, const hiz_rays *rays,
                        hiz_conventions *conventions);

#endif
