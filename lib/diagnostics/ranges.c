#include "lib/diagnostics/ranges.h"

#include "lib/base/numbers.h"

#include <float.h>
#include <math.h>

enum { TRIALS = 192, REFINEMENTS = 96, BISECTIONS = 40 };

bool hiz_range_set(hiz_conventions *conventions, double near, double far)
{
    if (!(near > -FLT_MAX && far < FLT_MAX && (float)near < (float)far))
        return false;
    bool is_swapped =
        conventions->encoding == HIZ_ENCODING_LINEAR && conventions->depth == HIZ_DEPTH_REVERSED;
    conventions->encoding_range[is_swapped] = (float)near;
    conventions->encoding_range[!is_swapped] = (float)far;
    return true;
}

bool hiz_range_guess(const hiz_camera *camera, int which, hiz_conventions *conventions)
{
    if (which == 2)
        return conventions->encoding == HIZ_ENCODING_LINEAR &&
               conventions->depth == HIZ_DEPTH_STANDARD && hiz_range_set(conventions, 0, 1);
    const double middle[2] = {0, 0};
    double start = hiz_camera_w(camera, middle, conventions->clip == HIZ_CLIP_ZERO_TO_ONE ? 0 : -1);
    double end = hiz_camera_w(camera, middle, 1);
    return hiz_range_set(conventions, which == 0 ? fmin(start, end) : 0, fmax(start, end));
}

/* A depth, turned so that it rises with distance, and the w that it is supposed to stand for. */
typedef struct {
    double depth, w;
} match;

/* No host starts a range behind the eye, but an estimate may seem to by a little. */
static bool set_estimate(hiz_conventions *conventions, double start, double end, match far)
{
    return start >= -0.02 * far.w && hiz_range_set(conventions, start, end);
}

static bool solve_range(hiz_conventions *conventions, match near, match far)
{
    if (!(near.depth < far.depth && near.w < far.w && isfinite(far.w)))
        return false;
    if (conventions->encoding == HIZ_ENCODING_LINEAR) {
        double length = (far.w - near.w) / (far.depth - near.depth);
        double start = near.w - near.depth * length;
        return set_estimate(conventions, start, start + length, far);
    }
    /* With s = log2(1 + b - a), w is a - 1 + 2^(s * depth), so the gap in w rises with s. */
    double low = 0, high = 64;
    for (int i = 0; i < BISECTIONS; i++) {
        double s = (low + high) / 2;
        if (exp2(s * far.depth) - exp2(s * near.depth) < far.w - near.w)
            low = s;
        else
            high = s;
    }
    double start = near.w + 1 - exp2(low * near.depth);
    return set_estimate(conventions, start, start + exp2(low) - 1, far);
}

/* Supposes that a random sample lies at the front or in the middle of one of its first boxes. */
static match random_match(const hiz_samples *samples, const hiz_rays *rays, uint32_t direction,
                          uint64_t *random)
{
    for (int attempt = 0; attempt < HIZ_MAX_SAMPLES; attempt++) {
        uint32_t index = hiz_random_below(random, samples->count);
        const hiz_ray *ray = &rays->at[index];
        uint32_t hit = hiz_random_below(random, 3) / 2;
        while (hit < ray->count && ray->w[hit].low == 0)
            hit++;
        if (hit >= ray->count)
            continue;
        double depth = samples->at[index].depth;
        hiz_interval w = ray->w[hit];
        return (match){direction == HIZ_DEPTH_STANDARD ? depth : 1 - depth,
                       hiz_random_below(random, 2) ? w.low : (w.low + w.high) / 2};
    }
    return (match){0, 0};
}

typedef struct {
    const hiz_samples *samples;
    const hiz_rays *rays;
    hiz_conventions conventions;
    match ends[2];
    double score;
} estimate;

static void try_matches(estimate *best, match a, match b)
{
    const match near = a.depth < b.depth ? a : b, far = a.depth < b.depth ? b : a;
    hiz_conventions conventions = best->conventions;
    if (!solve_range(&conventions, near, far))
        return;
    const hiz_fit fit = hiz_fit_measure(best->samples, best->rays, &conventions);
    if (hiz_fit_score(&fit) > best->score)
        *best =
            (estimate){best->samples, best->rays, conventions, {near, far}, hiz_fit_score(&fit)};
}

/* RANSAC, and then a random walk in ever smaller steps. Most ranges start at or near the eye, so
 * half of the trials take that as one of their two matches. */
bool hiz_range_estimate(const hiz_samples *samples, const hiz_rays *rays,
                        hiz_conventions *conventions)
{
    estimate best = {.samples = samples, .rays = rays, .conventions = *conventions};
    uint64_t random = 1;
    for (int trial = 0; trial < TRIALS; trial++) {
        match first = random_match(samples, rays, conventions->depth, &random), second = {0, 0};
        if (trial % 2)
            second = random_match(samples, rays, conventions->depth, &random);
        try_matches(&best, first, second);
    }
    for (int step = 0; step < REFINEMENTS && best.score > 0; step++) {
        match ends[2] = {best.ends[0], best.ends[1]};
        double reach = ends[1].w * 0.2 * exp2(-8.0 * step / REFINEMENTS);
        for (int end = 0; end < 2; end++)
            ends[end].w += reach * (hiz_random_below(&random, 201) / 100.0 - 1);
        try_matches(&best, ends[0], ends[1]);
    }
    *conventions = best.conventions;
    return best.score > 0;
}
