#include "lib/view.h"

#include "lib/numbers.h"
#include "lib/projection.h"
#include "shaders/record.h"

#include <float.h>
#include <math.h>

/* The host's share of HIZ_ROUNDING: the four roundings of a row times a point. */
static const double HOST_SHARE = 0.25;
/* The division by w, the depth range, interpolation and the fetch, for depths up to 1. */
static const double WINDOW_DEPTH_ERROR = 2.5 * FLT_EPSILON;
/* Just short of a pixel's centre, so that a box that ends exactly there still reaches it. */
static const double CENTER_INSET = 0.499;
/* With an origin, in ULPs of a world position: half for giving it as a float, and half for each of
 * the three sums with which a vertex shader may add a translation before it takes the eye off. */
static const double POSITION_ULPS = 2;
/* Under an encoding, the near plane is at this nearness, where it cuts nothing off. */
static const double NO_NEAR_PLANE = 1e12;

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

double hiz_depth_ceiling(const hiz_conventions *conventions, hiz_depth_precision precision)
{
    bool is_unbounded = conventions->encoding == HIZ_ENCODING_LINEAR &&
                        conventions->depth == HIZ_DEPTH_STANDARD && !precision.is_depth_format;
    return is_unbounded ? INFINITY : 1;
}

/* The words of encoding.glsl. */
static void record_encoding(const hiz_conventions *conventions, hiz_depth_precision precision,
                            uint32_t *record)
{
    const float *range = conventions->encoding_range;
    double near = fminf(range[0], range[1]), far = fmaxf(range[0], range[1]);
    bool is_log = conventions->encoding == HIZ_ENCODING_LOG;
    double span = is_log ? log1p(far - near) / log(2) : far - near;
    /* GLSL's log2 and exp2 err in proportion to the logarithm, and by a little more near 0. */
    double log_error = is_log ? 2 * HIZ_ROUNDING * (1 + 1 / span) : 0;
    record[HIZ_AT_ENCODING] = conventions->encoding;
    record[HIZ_AT_ENCODING_START] = hiz_float_word(is_log ? near - 1 : near);
    record[HIZ_AT_ENCODING_SPAN] = hiz_float_word(span);
    record[HIZ_AT_ENCODING_END] = hiz_float_word(far + fabs(far) * 16 * HIZ_ROUNDING);
    record[HIZ_AT_CEILING] = hiz_float_word(hiz_depth_ceiling(conventions, precision));
    record[HIZ_AT_NEAR_NEARNESS] = hiz_float_word(NO_NEAR_PLANE);
    record[HIZ_AT_MARGIN] = hiz_float_word(precision.step + WINDOW_DEPTH_ERROR + log_error);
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
    bool has_relative_step = is_relative && !hiz_is_encoded(conventions);
    record[HIZ_AT_DEPTH_STEP] =
        hiz_float_word(precision.step > 0 || has_relative_step ? precision.step : FLT_EPSILON);
    record[HIZ_AT_SAMPLE_REACH] =
        hiz_float_word(HIZ_PIXEL_SLACK - (precision.is_multisampled ? 0 : CENTER_INSET));
    record[HIZ_AT_DEPTH_CLAMP] = (conventions->flags & HIZ_VIEW_DEPTH_CLAMP) != 0;
    if (hiz_is_encoded(conventions))
        record_encoding(conventions, precision, record);
}

void hiz_record_origin(const double *origin, uint32_t *words)
{
    memset(words, 0, HIZ_ORIGIN_WORDS * sizeof *words);
    if (!origin)
        return;
    for (int axis = 0; axis < 3; axis++) {
        words[axis] = hiz_float_word(origin[axis]);
        /* The host may draw from the exact origin or from the rounded one. */
        words[4 + axis] = hiz_float_word(fabs(origin[axis] - (float)origin[axis]));
    }
    words[7] = hiz_float_word(POSITION_ULPS * FLT_EPSILON);
}

/* A column of the window matrix, and the magnitudes that its errors follow. */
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
    /* In perspective these two all but cancel. Doubles keep what is left; the host's floats do
     * not, so its error follows their sizes. */
    double from_z = factors.of_z * clip[2] + (column == 3 ? factors.constant : 0);
    double from_w = factors.of_w * clip[3];
    double nearness_error =
        HOST_SHARE * (fabs(from_z) + fabs(from_w)) + (1 - HOST_SHARE) * fabs(from_z + from_w);
    return (view_column){{x, y, from_z + from_w, clip[3]},
                         {fabs(x), fabs(y), nearness_error, fabs(clip[3])}};
}

void hiz_record_view(const hiz_conventions *conventions, const uint32_t size[2],
                     const float floats[16], uint32_t *words)
{
    const hiz_matrix matrix = hiz_matrix_read(floats, conventions->matrix_layout);
    nearness_factors factors = hiz_is_encoded(conventions)
                                   ? far_plane_from_clip(conventions, matrix)
                                   : nearness_from_clip(conventions);
    for (int index = 0; index < 4; index++) {
        view_column column = fold_column(conventions, size, factors, &matrix, index);
        for (int row = 0; row < 4; row++) {
            words[4 * index + row] = hiz_float_word(column.window[row]);
            if (index == 3)
                words[HIZ_VIEW_BASE_ERROR + row] = hiz_float_word(column.error[row]);
        }
        words[HIZ_VIEW_NEARNESS_ERROR + index] = hiz_float_word(column.error[2]);
    }
}
