#include "lib/pyramid/make_uniforms.h"

#include "lib/base/numbers.h"
#include "lib/gpu/glsl_version.h"
#include "lib/pyramid/projection.h"

#include <float.h>
#include <math.h>
#include <stddef.h>

_Static_assert(sizeof(hiz_pyramid_uniforms) == HIZ_PYRAMID_VECTORS * sizeof(uvec4),
               "see uniforms.h");
_Static_assert(sizeof(hiz_view_uniforms) == HIZ_VIEW_VECTORS * sizeof(uvec4), "see uniforms.h");
_Static_assert(offsetof(hiz_pyramid_uniforms, glsl_version) == 8, "see uniforms.h");

/* The host's share of HIZ_ROUNDING: the four roundings of a row times a point. */
static const double HOST_SHARE = 0.25;
/* The error from the division by w, the depth range, interpolation and the fetch, for depths to 1.
 */
static const double WINDOW_DEPTH_ERROR = 2.5 * FLT_EPSILON;
/* From a pixel's border to just short of its centre, which a box that ends there must still reach.
 */
static const double CENTER_INSET = 0.499;
/* With an origin, a world position may be off by so many ULPs: half for giving it as a float, and
 * half for each of the three sums with which a vertex shader may place it before subtracting the
 * eye. */
static const double POSITION_ULPS = 2;
/* Under an encoding, the near plane is at this nearness, where it cuts nothing off. */
static const double NO_NEAR_PLANE = 1e12;
/* Two roundings of a window coordinate, wherever the viewport lies in the largest framebuffer. */
static const double VIEWPORT_ERROR = 1.0 / 512;
/* GL promises the first number of sub-pixel bits. A driver that claims more than the second may
 * use fewer in a large viewport. */
enum { LEAST_SUBPIXEL_BITS = 4, TRUSTED_SUBPIXEL_BITS = 8, POSSIBLE_SUBPIXEL_BITS = 32 };

hiz_status hiz_check_origin(hiz_context *context, const char *name, const double *origin)
{
    for (int i = 0; origin && i < 3; i++)
        HIZ_REQUIRE(context, fabs(origin[i]) <= FLT_MAX, "%s[%d] is %g; it must fit a float", name,
                    i, origin[i]);
    return HIZ_OK;
}

static double depth_sign(const hiz_conventions *conventions)
{
    return conventions->depth == HIZ_DEPTH_STANDARD ? 1 : -1;
}

static double far_farness(const hiz_conventions *conventions)
{
    double sign = depth_sign(conventions);
    return fmax(sign * conventions->depth_range[0], sign * conventions->depth_range[1]);
}

/* Nearness is (of_z * z + of_w * w + constant) / w, for clip z and w. */
typedef struct {
    double of_z, of_w, constant;
} nearness_factors;

static nearness_factors nearness_from_clip(const hiz_conventions *conventions)
{
    double start = conventions->depth_range[0], length = conventions->depth_range[1] - start;
    bool is_signed = conventions->clip == HIZ_CLIP_NEG_ONE_TO_ONE;
    double scale = is_signed ? length / 2 : length, bias = is_signed ? start + length / 2 : start;
    double sign = depth_sign(conventions);
    return (nearness_factors){-sign * scale, far_farness(conventions) - sign * bias, 0};
}

/* Under an encoding, z serves only to find the far plane, so it is made positive on the near side.
 * The matrix itself says which plane that is, since its z may run either way. */
static nearness_factors far_plane_from_clip(const hiz_conventions *conventions, hiz_matrix matrix)
{
    int direction = conventions->flags & HIZ_VIEW_DEPTH_CLAMP ? 0 : hiz_z_direction(matrix);
    if (direction == 0)
        return (nearness_factors){.constant = HIZ_NEAREST_W};
    return (nearness_factors){
        .of_z = -direction, .of_w = direction > 0 || conventions->clip == HIZ_CLIP_NEG_ONE_TO_ONE};
}

float hiz_depth_ceiling(const hiz_conventions *conventions, hiz_depth_precision precision)
{
    bool is_unbounded = conventions->encoding == HIZ_ENCODING_LINEAR &&
                        conventions->depth == HIZ_DEPTH_STANDARD && !precision.is_depth_format;
    return is_unbounded ? INFINITY : 1;
}

static void add_encoding(const hiz_conventions *conventions, hiz_depth_precision precision,
                         hiz_depth_uniforms *depth)
{
    const float *range = conventions->encoding_range;
    double near = fminf(range[0], range[1]), far = fmaxf(range[0], range[1]);
    bool is_log = conventions->encoding == HIZ_ENCODING_LOG;
    double divisor = is_log ? log1p(far - near) / log(2) : far - near;
    /* GLSL's log2 and exp2 err in proportion to the logarithm, and by a little more near 0. */
    double log_error = is_log ? 2 * HIZ_ROUNDING * (1 + 1 / divisor) : 0;
    depth->encoding = conventions->encoding;
    depth->encoding_start = is_log ? near - 1 : near;
    depth->encoding_divisor = divisor;
    depth->encoding_end = far + fabs(far) * 16 * HIZ_ROUNDING;
    depth->near_nearness = NO_NEAR_PLANE;
    depth->margin = precision.step + WINDOW_DEPTH_ERROR + log_error;
}

hiz_depth_uniforms hiz_make_depth_uniforms(const hiz_conventions *conventions,
                                           hiz_depth_precision precision)
{
    /* Reversed float depth that is 0 at the far plane has only relative errors, which the shaders
     * allow for. A fixed margin would throw its precision away. */
    bool is_relative = precision.step == 0 && far_farness(conventions) == 0 &&
                       nearness_from_clip(conventions).of_w == 0;
    bool has_relative_step = is_relative && !hiz_is_encoded(conventions);
    double length = fabs((double)conventions->depth_range[1] - conventions->depth_range[0]);
    hiz_depth_uniforms depth = {
        .farness_sign = depth_sign(conventions),
        .far_farness = far_farness(conventions),
        .near_nearness = length * (1 + HIZ_ROUNDING),
        .margin = is_relative ? 4 * FLT_MIN : precision.step + WINDOW_DEPTH_ERROR,
        .format_step = precision.step > 0 || has_relative_step ? precision.step : FLT_EPSILON,
        .ceiling = hiz_depth_ceiling(conventions, precision),
        .sample_reach = HIZ_PIXEL_SLACK - (precision.is_multisampled ? 0 : CENTER_INSET),
        .is_clamped = (conventions->flags & HIZ_VIEW_DEPTH_CLAMP) != 0};
    if (hiz_is_encoded(conventions))
        add_encoding(conventions, precision, &depth);
    return depth;
}

float hiz_exact_reach(float sample_reach, uint32_t subpixel_bits, const uint32_t size[2])
{
    if (subpixel_bits < LEAST_SUBPIXEL_BITS || subpixel_bits > POSSIBLE_SUBPIXEL_BITS)
        return sample_reach;
    double snapping = ldexp(1, -(int)hiz_min(subpixel_bits, TRUSTED_SUBPIXEL_BITS));
    double slack = snapping + VIEWPORT_ERROR + fmax(size[0], size[1]) * HIZ_ROUNDING;
    return sample_reach + fmin(slack - HIZ_PIXEL_SLACK, 0);
}

hiz_origin_uniforms hiz_make_origin_uniforms(const double *origin)
{
    hiz_origin_uniforms uniforms = {.relative_error = origin ? POSITION_ULPS * FLT_EPSILON : 0};
    for (int axis = 0; origin && axis < 3; axis++) {
        uniforms.position[axis] = origin[axis];
        /* The host may draw from the exact origin or from the rounded one. */
        uniforms.rounding[axis] = fabs(origin[axis] - uniforms.position[axis]);
    }
    return uniforms;
}

/* A column of the window matrix, and the magnitudes that bound its rounding errors. */
typedef struct {
    double window[4], error[4];
} view_column;

static view_column fold_column(const hiz_conventions *conventions, const uint32_t size[2],
                               nearness_factors factors, const hiz_matrix *matrix, int column)
{
    double clip[4];
    for (int row = 0; row < 4; row++)
        clip[row] = matrix->at[row][column];
    double up = conventions->flags & HIZ_VIEW_FLIP_Y ? -1 : 1;
    double x = 0.5 * size[0] * clip[0], y = 0.5 * size[1] * clip[1] * up;
    /* In perspective, these two terms almost cancel. Our doubles keep the difference, but the
     * host's floats do not, so its share of the error follows the sizes of the terms. */
    double from_z = factors.of_z * clip[2] + (column == 3 ? factors.constant : 0);
    double from_w = factors.of_w * clip[3];
    double nearness_error =
        HOST_SHARE * (fabs(from_z) + fabs(from_w)) + (1 - HOST_SHARE) * fabs(from_z + from_w);
    return (view_column){{x, y, from_z + from_w, clip[3]},
                         {fabs(x), fabs(y), nearness_error, fabs(clip[3])}};
}

hiz_view_uniforms hiz_fold_view(const hiz_conventions *conventions, const uint32_t size[2],
                                hiz_matrix matrix)
{
    nearness_factors factors = hiz_is_encoded(conventions)
                                   ? far_plane_from_clip(conventions, matrix)
                                   : nearness_from_clip(conventions);
    hiz_view_uniforms view;
    for (int index = 0; index < 4; index++) {
        view_column column = fold_column(conventions, size, factors, &matrix, index);
        for (int row = 0; row < 4; row++) {
            view.to_window[index][row] = column.window[row];
            if (index == 3)
                view.base_error[row] = column.error[row];
        }
        view.nearness_error[index] = column.error[2];
    }
    return view;
}

hiz_pyramid_uniforms hiz_make_layout_uniforms(const hiz_layout *layout)
{
    uint64_t longest = hiz_max(layout->size[0], layout->size[1]);
    uint32_t finest_level = hiz_log2_up(hiz_divide_up(longest, HIZ_MAX_DESCENT_CELLS));
    hiz_pyramid_uniforms uniforms = {.glsl_version = hiz_glsl_version_number,
                                     .first_level = layout->first_level,
                                     .last_level = layout->last_level,
                                     .finest_descent_level =
                                         hiz_max(layout->first_level, finest_level),
                                     .finest_exact_level = finest_level,
                                     .is_nbuffer = layout->is_nbuffer,
                                     .strip_length = layout->strip_length,
                                     .finest_scale = 1.0 / (1U << layout->first_level),
                                     .view_layers = layout->view_layers,
                                     .nearest_layer = layout->view_layers - layout->extreme_layers,
                                     .has_farthest = layout->extremes != HIZ_EXTREME_NEAREST,
                                     .has_nearest = layout->extremes != HIZ_EXTREME_FARTHEST};
    for (int axis = 0; axis < 2; axis++) {
        uniforms.size[axis] = layout->size[axis];
        uniforms.strip_corner[axis] = layout->strip_corner[axis];
        uniforms.strip_direction[axis] = layout->strip_direction[axis];
        uniforms.mip_tail_shift[axis] = layout->mip_tail_shift[axis];
        uniforms.half_size[axis] = 0.5 * layout->size[axis];
        uniforms.edge[axis] = 0.5 * layout->size[axis] + HIZ_PIXEL_SLACK;
        uniforms.pixel_size[axis] = 1.0 / layout->size[axis];
        uniforms.almost_size[axis] = nextafterf(layout->size[axis], 0);
        uniforms.texel_size[axis] = 1.0 / layout->texture_size[axis];
    }
    return uniforms;
}
