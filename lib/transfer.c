#include "lib/transfer.h"

#include "lib/matrix.h"
#include "lib/numbers.h"
#include "shaders/jobs.h"

static double word_value(uint32_t word)
{
    float value;
    memcpy(&value, &word, sizeof value);
    return value;
}

static hiz_matrix window_matrix(const uint32_t *view)
{
    hiz_matrix window;
    for (int i = 0; i < 16; i++)
        window.at[i % 4][i / 4] = word_value(view[i]);
    return window;
}

/* Times the magnitudes of a point, this bounds the rounding of its projection, as in box.glsl. */
static hiz_matrix error_matrix(const uint32_t *view)
{
    hiz_matrix error = hiz_matrix_abs(window_matrix(view));
    for (int axis = 0; axis < 3; axis++)
        error.at[2][axis] = word_value(view[HIZ_VIEW_NEARNESS_ERROR + axis]);
    for (int row = 0; row < 4; row++)
        error.at[row][3] = word_value(view[HIZ_VIEW_BASE_ERROR + row]);
    for (int i = 0; i < 16; i++)
        error.at[i / 4][i % 4] *= HIZ_ROUNDING;
    return error;
}

static void write_product(hiz_matrix left, hiz_matrix right, uint32_t *words)
{
    hiz_matrix product = hiz_matrix_multiply(left, right);
    for (int i = 0; i < 16; i++)
        words[i] = hiz_float_word(product.at[i % 4][i / 4]);
}

bool hiz_transfer_describe(const uint32_t *camera_view, const uint32_t *light_view, uint32_t *job)
{
    hiz_matrix to_world;
    if (!hiz_matrix_invert(window_matrix(camera_view), &to_world))
        return false;
    hiz_matrix magnitudes = hiz_matrix_abs(to_world);
    write_product(window_matrix(light_view), to_world, job + RECEIVERS_TO_LIGHT);
    write_product(error_matrix(camera_view), magnitudes, job + RECEIVERS_CAMERA_ERROR);
    write_product(error_matrix(light_view), magnitudes, job + RECEIVERS_LIGHT_ERROR);
    return true;
}
