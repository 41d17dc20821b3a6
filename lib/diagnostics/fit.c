#include "lib/diagnostics/fit.h"

#include <float.h>
#include <math.h>

/* Neighbouring samples lie on the same surfaces, so no hit is taken to be less likely than this. */
static const double LEAST_CHANCE = 1.0 / 32;
/* The shares of the depth that may have been drawn from the objects. The best one counts. */
static const double OBJECT_SHARES[] = {0.03, 0.15, 0.5, 0.85, 0.98};
enum { SHARE_COUNT = sizeof OBJECT_SHARES / sizeof *OBJECT_SHARES };

/* Window depth as a ray measures it: by z / w for projected depth, and otherwise by w. */
static double decode(const hiz_conventions *conventions, double z_sign, double depth)
{
    double a = conventions->encoding_range[0], b = conventions->encoding_range[1];
    if (conventions->encoding == HIZ_ENCODING_LINEAR)
        return a + depth * (b - a);
    if (conventions->encoding == HIZ_ENCODING_LOG)
        return a - 1 + pow(1 + b - a, conventions->depth == HIZ_DEPTH_STANDARD ? depth : 1 - depth);
    const float *range = conventions->depth_range;
    double z = (depth - range[0]) / ((double)range[1] - range[0]);
    return z_sign * (conventions->clip == HIZ_CLIP_ZERO_TO_ONE ? z : 2 * z - 1);
}

/* Every sample's place along its ray, with room for rounding, in rising order. */
typedef struct {
    double low[HIZ_MAX_SAMPLES], high[HIZ_MAX_SAMPLES];
    uint32_t count;
    bool is_backwards; /* against the order of the samples */
} decoded_depths;

static void decode_samples(const hiz_samples *samples, const hiz_conventions *conventions,
                           double z_sign, decoded_depths *decoded)
{
    decoded->count = samples->count;
    decoded->is_backwards = decode(conventions, z_sign, 0) > decode(conventions, z_sign, 1);
    for (uint32_t i = 0; i < samples->count; i++) {
        double depth = samples->at[decoded->is_backwards ? samples->count - 1 - i : i].depth;
        double error = 2 * samples->depth_step + 4 * FLT_EPSILON * depth;
        error = decoded->is_backwards ? -error : error;
        decoded->low[i] = decode(conventions, z_sign, depth - error);
        decoded->high[i] = decode(conventions, z_sign, depth + error);
    }
}

static uint32_t count_below(const double *rising, uint32_t count, double limit)
{
    uint32_t low = 0, high = count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (rising[middle] < limit)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The chance that some other sample's depth would lie in the interval too. */
static double chance_of(const decoded_depths *decoded, hiz_interval hit)
{
    double inside = (double)count_below(decoded->low, decoded->count, hit.high) -
                    count_below(decoded->high, decoded->count, hit.low);
    return fmax(inside / decoded->count, LEAST_CHANCE);
}

/* The ratio averages 1 for random depths, and is 0 outside all boxes. A ray's first boxes weigh
 * most, since they are the most likely to show. */
static double likelihood_ratio(const decoded_depths *decoded, uint32_t index,
                               const hiz_interval *hits, uint32_t count)
{
    double sum = 0, weights = 0;
    for (uint32_t i = 0; i < count; i++) {
        double weight = 1.0 / (i + 1);
        weights += weight;
        if (hits[i].low <= decoded->high[index] && decoded->low[index] <= hits[i].high)
            sum += weight / chance_of(decoded, hits[i]);
    }
    return sum / weights;
}

hiz_fit hiz_fit_measure(const hiz_samples *samples, const hiz_rays *rays,
                        const hiz_conventions *conventions)
{
    decoded_depths decoded;
    decode_samples(samples, conventions, rays->camera.z_sign, &decoded);
    hiz_fit fit = {0};
    double evidence[SHARE_COUNT] = {0};
    for (uint32_t i = 0; i < samples->count; i++) {
        const hiz_ray *ray = &rays->at[i];
        if (ray->count == 0)
            continue;
        double ratio = likelihood_ratio(
            &decoded, decoded.is_backwards ? samples->count - 1 - i : i,
            conventions->encoding > HIZ_ENCODING_PROJECTED ? ray->w : ray->z, ray->count);
        fit.with_box++;
        fit.is_within[i] = ratio > 0;
        fit.within += fit.is_within[i];
        for (int share = 0; share < SHARE_COUNT && ratio > 0; share++)
            evidence[share] += log(1 + OBJECT_SHARES[share] * (ratio - 1));
    }
    for (int share = 0; share < SHARE_COUNT; share++)
        fit.evidence = fmax(fit.evidence, evidence[share] + (fit.with_box - fit.within) *
                                                                log(1 - OBJECT_SHARES[share]));
    return fit;
}
