/* Logarithmic and linear depth in double precision, from the definitions in hiz.h. */
#include "tests/support/world/world.h"

bool is_encoded(const camera *view)
{
    return view->conventions.encoding > HIZ_ENCODING_PROJECTED;
}

void choose_encoding(rng *r, camera *view)
{
    hiz_conventions *conventions = &view->conventions;
    const bool is_linear = random_chance(r, 0.5);
    const bool falls = is_linear && conventions->depth == HIZ_DEPTH_REVERSED;
    const double start = random_chance(r, 0.5) ? 0 : view->near;
    /* The range may end before the far plane or after it. Linear depth needs a short one. */
    double end = view->far * (random_chance(r, 0.5) ? 1 : random_scale(r, 0.6, 4));
    if (is_linear)
        end = exp2(ceil(log2(view->wall * random_scale(r, 2, 100))));
    conventions->encoding = is_linear ? HIZ_ENCODING_LINEAR : HIZ_ENCODING_LOG;
    conventions->encoding_range[falls] = (float)start;
    conventions->encoding_range[!falls] = (float)end;
    conventions->depth_range[0] = 0;
    conventions->depth_range[1] = 1;

    view->host.encodes = 1 + random_below(r, ENCODES_VERTICES | ENCODES_FRAGMENTS);
    /* With such a start, depth interpolated between vertices could be nearer than hiz.h defines. */
    if (!is_linear && start > 1)
        view->host.encodes |= ENCODES_FRAGMENTS;
}

double encoded_depth(const camera *view, double w)
{
    const double a = view->conventions.encoding_range[0], b = view->conventions.encoding_range[1];
    if (view->conventions.encoding == HIZ_ENCODING_LINEAR)
        return (w - a) / (b - a);
    const double depth = log1p(fmax(w - a, -1)) / log1p(b - a);
    return view->conventions.depth == HIZ_DEPTH_REVERSED ? 1 - depth : depth;
}

double decoded_w(const camera *view, double depth)
{
    const double a = view->conventions.encoding_range[0], b = view->conventions.encoding_range[1];
    if (view->conventions.encoding == HIZ_ENCODING_LINEAR)
        return a + depth * (b - a);
    const double rising = view->conventions.depth == HIZ_DEPTH_REVERSED ? 1 - depth : depth;
    return a + expm1(rising * log1p(b - a));
}
