#include "lib/transfer.h"

#include "lib/numbers.h"
#include "shaders/jobs.h"

#include <math.h>

typedef struct {
    double at[4][4]; /* column, row */
} matrix;

static double word_value(uint32_t word)
{
    float value;
    memcpy(&value, &word, sizeof value);
    return value;
}

static matrix window_matrix(const uint32_t *view)
{
    matrix window;
    for (int i = 0; i < 16; i++)
        window.at[i / 4][i % 4] = word_value(view[i]);
    return window;
}

static matrix magnitudes(matrix m)
{
    for (int i = 0; i < 16; i++)
        m.at[i / 4][i % 4] = fabs(m.at[i / 4][i % 4]);
    return m;
}

/* Times the magnitudes of a point, this bounds the rounding of its projection, as in box.glsl. */
static matrix error_matrix(const uint32_t *view)
{
    matrix error = magnitudes(window_matrix(view));
    for (int axis = 0; axis < 3; axis++)
        error.at[axis][2] = word_value(view[HIZ_VIEW_NEARNESS_ERROR + axis]);
    for (int row = 0; row < 4; row++)
        error.at[3][row] = word_value(view[HIZ_VIEW_BASE_ERROR + row]);
    for (int i = 0; i < 16; i++)
        error.at[i / 4][i % 4] *= HIZ_ROUNDING;
    return error;
}

static double cofactor(const matrix *m, int column, int row)
{
    const double *a = m->at[(column + 1) % 4], *b = m->at[(column + 2) % 4];
    const double *c = m->at[(column + 3) % 4];
    int x = (row + 1) % 4, y = (row + 2) % 4, z = (row + 3) % 4;
    double minor = a[x] * (b[y] * c[z] - b[z] * c[y]) + a[y] * (b[z] * c[x] - b[x] * c[z]) +
                   a[z] * (b[x] * c[y] - b[y] * c[x]);
    return (column + row) % 2 ? -minor : minor;
}

static bool invert(matrix m, matrix *inverse)
{
    double determinant = 0;
    for (int row = 0; row < 4; row++)
        determinant += m.at[0][row] * cofactor(&m, 0, row);
    if (!isnormal(determinant))
        return false;
    for (int i = 0; i < 16; i++)
        inverse->at[i / 4][i % 4] = cofactor(&m, i % 4, i / 4) / determinant;
    return true;
}

static void write_product(matrix left, matrix right, uint32_t *words)
{
    for (int i = 0; i < 16; i++) {
        double sum = 0;
        for (int k = 0; k < 4; k++)
            sum += left.at[k][i % 4] * right.at[i / 4][k];
        words[i] = hiz_float_word(sum);
    }
}

bool hiz_transfer_describe(const uint32_t *camera_view, const uint32_t *light_view, uint32_t *job)
{
    matrix to_world;
    if (!invert(window_matrix(camera_view), &to_world))
        return false;
    write_product(window_matrix(light_view), to_world, job + RECEIVERS_TO_LIGHT);
    write_product(error_matrix(camera_view), magnitudes(to_world), job + RECEIVERS_CAMERA_ERROR);
    write_product(error_matrix(light_view), magnitudes(to_world), job + RECEIVERS_LIGHT_ERROR);
    return true;
}
