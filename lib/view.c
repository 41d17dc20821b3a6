#include "lib/view.h"

#include "lib/descriptor.h"
#include "lib/numbers.h"
#include "shaders/record.h"

#include <float.h>
#include <math.h>

/* The host's share of HIZ_ROUNDING: the four roundings of a row times a point. */
static const double HOST_SHARE = 0.25;
/* The division by w, the depth range, interpolation and the fetch, for depths up to 1. */
static const double WINDOW_DEPTH_ERROR = 2.5 * FLT_EPSILON;
/* Just short of a pixel's centre, so that a box that ends exactly there still reaches it. */
static const double CENTER_INSET = 0.499;

hiz_status hiz_read_conventions(hiz_context *context, const char *name,
                                const hiz_conventions *given, hiz_conventions *conventions)
{
    HIZ_TRY(HIZ_READ(context, name, given, conventions));
    const struct {
        const char *field, *choices;
        uint32_t value;
    } required[] = {{"depth", "HIZ_DEPTH_STANDARD or HIZ_DEPTH_REVERSED", conventions->depth},
                    {"clip", "HIZ_CLIP_NEG_ONE_TO_ONE or HIZ_CLIP_ZERO_TO_ONE", conventions->clip},
                    {"matrix_layout", "HIZ_MATRIX_COLUMN_MAJOR or HIZ_MATRIX_ROW_MAJOR",
                     conventions->matrix_layout}};
    for (int i = 0; i < 3; i++)
        HIZ_REQUIRE(context, required[i].value == 1 || required[i].value == 2,
                    "%s.%s is %u and has no default; set it to %s", name, required[i].field,
                    required[i].value, required[i].choices);
    HIZ_REQUIRE(context,
                (conventions->flags &
                 ~(HIZ_VIEW_FLIP_Y | HIZ_VIEW_DEPTH_CLAMP | HIZ_VIEW_KEEPS_FARTHEST)) == 0,
                "%s.flags is 0x%x; combine HIZ_VIEW_* only", name, conventions->flags);
    float *range = conventions->depth_range;
    HIZ_REQUIRE(context, range[0] >= 0 && range[0] <= 1 && range[1] >= 0 && range[1] <= 1,
                "%s.depth_range is %g to %g; both must lie from 0 to 1", name, range[0], range[1]);
    if (range[0] == 0 && range[1] == 0)
        range[1] = 1;
    return HIZ_OK;
}

hiz_status hiz_check_matrices(hiz_context *context, const char *name, const float *matrices,
                              uint32_t count)
{
    HIZ_REQUIRE(context, matrices, "%s is NULL; give 16 floats for each view", name);
    for (uint32_t i = 0; i < 16 * count; i++)
        HIZ_REQUIRE(context, isfinite(matrices[i]), "%s[%u] is %g; it must be finite", name, i,
                    matrices[i]);
    return HIZ_OK;
}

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

/* Nearness is (of_z * z + of_w * w) / w, for clip z and w. */
typedef struct {
    double of_z, of_w;
} nearness_factors;

static nearness_factors nearness_from_clip(const hiz_conventions *conventions)
{
    double start = conventions->depth_range[0], length = conventions->depth_range[1] - start;
    bool is_signed = conventions->clip == HIZ_CLIP_NEG_ONE_TO_ONE;
    double scale = is_signed ? length / 2 : length, bias = is_signed ? start + length / 2 : start;
    double sign = depth_sign(conventions);
    return (nearness_factors){-sign * scale, far_farness(conventions) - sign * bias};
}

void hiz_record_depth(const hiz_conventions *conventions, hiz_depth_precision precision,
                      uint32_t *record)
{
    /* Float depth that is 0 at the far plane, with no offset on the way, errs only in proportion,
     * and the shaders allow for that. A fixed margin would swamp it. */
    bool is_relative = precision.step == 0 && far_farness(conventions) == 0 &&
                       nearness_from_clip(conventions).of_w == 0;
    double margin = is_relative ? 4 * FLT_MIN : precision.step + WINDOW_DEPTH_ERROR;
    double length = fabs((double)conventions->depth_range[1] - conventions->depth_range[0]);
    record[HIZ_AT_DEPTH_SIGN] = hiz_float_word(depth_sign(conventions));
    record[HIZ_AT_FAR_FARNESS] = hiz_float_word(far_farness(conventions));
    record[HIZ_AT_NEAR_NEARNESS] = hiz_float_word(length * (1 + HIZ_ROUNDING));
    record[HIZ_AT_MARGIN] = hiz_float_word(margin);
    record[HIZ_AT_SAMPLE_REACH] =
        hiz_float_word(HIZ_PIXEL_SLACK - (precision.is_multisampled ? 0 : CENTER_INSET));
    record[HIZ_AT_DEPTH_CLAMP] = (conventions->flags & HIZ_VIEW_DEPTH_CLAMP) != 0;
}

void hiz_record_origin(const double *origin, uint32_t *words)
{
    for (int axis = 0; axis < 3; axis++)
        words[axis] = hiz_float_word(origin ? origin[axis] : 0);
}

/* A column of the window matrix, and the magnitudes that its errors follow. */
typedef struct {
    double window[4], error[4];
} view_column;

static view_column fold_column(const hiz_conventions *conventions, const uint32_t size[2],
                               const float matrix[16], int column)
{
    bool by_columns = conventions->matrix_layout == HIZ_MATRIX_COLUMN_MAJOR;
    double clip[4];
    for (int row = 0; row < 4; row++)
        clip[row] = matrix[by_columns ? 4 * column + row : 4 * row + column];
    double up = conventions->flags & HIZ_VIEW_FLIP_Y ? -1 : 1;
    double x = 0.5 * size[0] * clip[0], y = 0.5 * size[1] * clip[1] * up;
    /* In perspective these two all but cancel. Doubles keep what is left; the host's floats do
     * not, so its error follows their sizes. */
    nearness_factors factors = nearness_from_clip(conventions);
    double from_z = factors.of_z * clip[2], from_w = factors.of_w * clip[3];
    double nearness_error =
        HOST_SHARE * (fabs(from_z) + fabs(from_w)) + (1 - HOST_SHARE) * fabs(from_z + from_w);
    return (view_column){{x, y, from_z + from_w, clip[3]},
                         {fabs(x), fabs(y), nearness_error, fabs(clip[3])}};
}

void hiz_record_view(const hiz_conventions *conventions, const uint32_t size[2],
                     const float matrix[16], const double *origin, uint32_t *words)
{
    view_column last = fold_column(conventions, size, matrix, 3);
    for (int axis = 0; axis < 3; axis++) {
        view_column column = fold_column(conventions, size, matrix, axis);
        double rest = origin ? origin[axis] - (float)origin[axis] : 0;
        for (int row = 0; row < 4; row++) {
            words[4 * axis + row] = hiz_float_word(column.window[row]);
            last.window[row] -= column.window[row] * rest;
            last.error[row] += column.error[row] * fabs(rest);
        }
        words[HIZ_VIEW_NEARNESS_ERROR + axis] = hiz_float_word(column.error[2]);
    }
    for (int row = 0; row < 4; row++) {
        words[12 + row] = hiz_float_word(last.window[row]);
        words[HIZ_VIEW_BASE_ERROR + row] = hiz_float_word(last.error[row]);
    }
}
