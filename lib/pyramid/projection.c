#include "lib/pyramid/projection.h"

#include "shaders/pyramid/uniforms.h"

#include <math.h>

enum { X, Y, Z, W };

/* The relative error that float rounding leaves in a product of a few matrices. */
static const double NOISE = 1e-6;

int hiz_z_direction(hiz_matrix matrix)
{
    /* With z replaced by 1, the inverse takes (x, y, 1, w) to the world. */
    hiz_matrix without_z = matrix, to_world;
    for (int column = 0; column < 4; column++)
        without_z.at[Z][column] = column == W;
    if (!hiz_matrix_invert(without_z, &to_world))
        return 0;
    /* These are row z of their product, and what bounds the rounding of its column z. */
    double z[4] = {0}, sizes[4] = {0};
    for (int i = 0; i < 4; i++) {
        for (int k = 0; k < 4; k++) {
            z[i] += matrix.at[Z][k] * to_world.at[k][i];
            sizes[i] += fabs(matrix.at[i][k] * to_world.at[k][Z]);
        }
    }

    /* Along a line of sight, z / w is a constant plus z_at_eye / w. A host may have made z
     * from w, to reverse it, so the rounding of w counts once more. */
    const double z_at_eye = z[Z];
    double error =
        sizes[Z] + fabs(z[X]) * sizes[X] + fabs(z[Y]) * sizes[Y] + (fabs(z[W]) + 1) * sizes[W];
    /* Rounding gives an orthographic matrix an eye too, but w then hardly varies with z. */
    bool has_eye = fabs(z[W]) < 100;
    return has_eye && fabs(z_at_eye) > HIZ_ROUNDING * error ? (z_at_eye < 0 ? 1 : -1) : 0;
}

/* The dot product of two rows, without their parts along the line of sight, which is the w row. */
static double dot_across(const hiz_matrix *m, int a, int b)
{
    const double *w = m->at[W];
    double along =
        hiz_dot(w, w) > 0 ? hiz_dot(m->at[a], w) * hiz_dot(m->at[b], w) / hiz_dot(w, w) : 0;
    return hiz_dot(m->at[a], m->at[b]) - along;
}

static bool is_orthographic(const hiz_matrix *m)
{
    return sqrt(hiz_dot(m->at[W], m->at[W])) <= NOISE * fabs(m->at[W][W]);
}

static bool has_oblique_planes(const hiz_matrix *m)
{
    /* A transpose's w row holds the translation, which says nothing about the rounding of z. */
    double sides = hiz_dot(m->at[X], m->at[X]) + hiz_dot(m->at[Y], m->at[Y]);
    double scale = hiz_dot(m->at[Z], m->at[Z]) + fmin(hiz_dot(m->at[W], m->at[W]), sides);
    return !is_orthographic(m) && dot_across(m, Z, Z) > NOISE * NOISE * scale;
}

static bool is_skewed(const hiz_matrix *m)
{
    return !(fabs(dot_across(m, X, Y)) < 1e-4 * sqrt(dot_across(m, X, X) * dot_across(m, Y, Y)));
}

static bool has_square_pixels(const hiz_matrix *m, const uint32_t size[2])
{
    double aspect = sqrt(dot_across(m, X, X) / dot_across(m, Y, Y)) * size[0] / size[1];
    return !is_skewed(m) && fabs(aspect - 1) < 1e-4;
}

/* Whether it has the form of a usual perspective or orthographic projection times a view matrix. */
static bool is_ordinary(const hiz_matrix *m)
{
    const double *z = m->at[Z], *w = m->at[W];
    if (hiz_dot(w, w) == 0)
        return w[W] == 1 && !is_skewed(m);
    return !is_orthographic(m) && !has_oblique_planes(m) && !is_skewed(m) &&
           hiz_z_direction(*m) != 0 && hiz_dot(z, z) <= 9 * hiz_dot(w, w);
}

/* Any matrix is some projection, and an oblique one can have an ordinary transpose. So the matrix
 * must also be unlike a camera's: skewed, or without the square pixels that its transpose has. */
static bool is_transposed(const hiz_matrix *given, const uint32_t size[2])
{
    if (!has_oblique_planes(given))
        return false;
    const hiz_matrix other = hiz_matrix_transpose(*given);
    return is_ordinary(&other) && !has_square_pixels(given, size) &&
           (is_skewed(given) || has_square_pixels(&other, size));
}

hiz_status hiz_check_frustums(hiz_context *context, const char *name,
                              const hiz_conventions *conventions, const uint32_t size[2],
                              const float *matrices, uint32_t count)
{
    bool by_rows = conventions->matrix_layout == HIZ_MATRIX_ROW_MAJOR;
    HIZ_REQUIRE(context, matrices, "%s is NULL; give 16 floats for each view", name);
    for (uint32_t i = 0; i < 16 * count; i++)
        HIZ_REQUIRE(context, isfinite(matrices[i]), "%s[%u] is %g; it must be finite", name, i,
                    matrices[i]);
    for (uint32_t view = 0; view < count; view++) {
        hiz_matrix matrix = hiz_matrix_read(matrices + 16 * view, conventions->matrix_layout);
        HIZ_REQUIRE(context, !is_transposed(&matrix, size),
                    "%s is transposed in view %u; transpose it, or set matrix_layout to %s", name,
                    view, by_rows ? "HIZ_MATRIX_COLUMN_MAJOR" : "HIZ_MATRIX_ROW_MAJOR");
    }
    return HIZ_OK;
}

static bool runs_against_depth(const hiz_conventions *conventions, hiz_matrix matrix)
{
    double rise =
        hiz_z_direction(matrix) * (conventions->depth_range[1] - conventions->depth_range[0]);
    return conventions->depth == HIZ_DEPTH_STANDARD ? rise < 0 : rise > 0;
}

hiz_status hiz_check_projections(hiz_context *context, const char *name,
                                 const hiz_conventions *conventions, const uint32_t size[2],
                                 const float *matrices, uint32_t count)
{
    bool is_standard = conventions->depth == HIZ_DEPTH_STANDARD;
    HIZ_TRY(hiz_check_frustums(context, name, conventions, size, matrices, count));
    for (uint32_t view = 0; view < count; view++) {
        hiz_matrix matrix = hiz_matrix_read(matrices + 16 * view, conventions->matrix_layout);
        if (hiz_is_encoded(conventions))
            HIZ_REQUIRE(context, hiz_dot(matrix.at[W], matrix.at[W]) > 0,
                        "%s is orthographic in view %u, so its w holds no distance to encode; its "
                        "depth is linear under HIZ_ENCODING_PROJECTED",
                        name, view);
        else if (!(conventions->flags & HIZ_VIEW_KEEPS_FARTHEST))
            HIZ_REQUIRE(context, !runs_against_depth(conventions, matrix),
                        "%s makes depth %s with distance in view %u, against the stated depth "
                        "direction; set depth to %s, check matrix_layout, or set "
                        "HIZ_VIEW_KEEPS_FARTHEST if that is meant",
                        name, is_standard ? "fall" : "grow", view,
                        is_standard ? "HIZ_DEPTH_REVERSED" : "HIZ_DEPTH_STANDARD");
    }
    return HIZ_OK;
}
