#include "lib/pyramid/views.h"

#include "lib/pyramid/projection.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* The origin that is chosen for doubles stops this far short of the eye. The allowance for rounding
 * then still covers a host that rounds each matrix to floats, in a world small enough for that. */
static const double ORIGIN_SHORTFALL = 1024;
/* Further out than this, that would cover no such host and only cost tightness. What is then left
 * of the shortfall covers the rounding of the doubles themselves. */
static const double SMALL_WORLD = 32768, LEAST_SHORTFALL = 1;
/* A host rounds doubles once more than it does floats. */
static const float EXTRA_ROUNDING = 1.25F;

static int element_at(const hiz_conventions *conventions, int row, int column)
{
    return conventions->matrix_layout == HIZ_MATRIX_ROW_MAJOR ? 4 * row + column : 4 * column + row;
}

static hiz_matrix read_doubles(const hiz_conventions *conventions, const double *doubles)
{
    hiz_matrix matrix;
    for (int i = 0; i < 16; i++)
        matrix.at[i / 4][i % 4] = doubles[element_at(conventions, i / 4, i % 4)];
    return matrix;
}

/* Under every convention, a depth of a half lies near the eye, or within an orthographic view. */
static void choose_origin(hiz_matrix matrix, float origin[3])
{
    hiz_matrix inverse;
    if (!hiz_matrix_invert(matrix, &inverse))
        return;
    double near_eye[3];
    for (int axis = 0; axis < 3; axis++)
        near_eye[axis] = (0.5 * inverse.at[axis][2] + inverse.at[axis][3]) /
                         (0.5 * inverse.at[3][2] + inverse.at[3][3]);
    bool is_small = hiz_dot(near_eye, near_eye) < SMALL_WORLD * SMALL_WORLD;
    for (int axis = 0; axis < 3; axis++) {
        double excess = fabs(near_eye[axis]) - (is_small ? ORIGIN_SHORTFALL : LEAST_SHORTFALL);
        origin[axis] = excess > 0 && excess < FLT_MAX ? copysign(excess, near_eye[axis]) : 0;
    }
}

/* A host whose objects are floats may multiply them in world coordinates, so its errors follow the
 * origin's size: once in the point, and once in the matrix's last column. */
static void allow_for_doubles(const float origin[3], hiz_view_uniforms *view)
{
    view->base_error[2] *= EXTRA_ROUNDING;
    for (int column = 0; column < 4; column++)
        view->nearness_error[column] *= EXTRA_ROUNDING;
    for (int axis = 0; axis < 3; axis++)
        for (int row = 0; row < 4; row++)
            view->base_error[row] +=
                2 * fabsf(origin[axis]) *
                (row == 2 ? view->nearness_error[axis] : fabsf(view->to_window[axis][row]));
}

static void fold_doubles(const hiz_rebuild_desc *desc, const hiz_conventions *conventions,
                         const hiz_layout *layout, hiz_views *views)
{
    float shift[3] = {0};
    if (!desc->origin)
        choose_origin(read_doubles(conventions, desc->world_to_clip_doubles), shift);
    for (int axis = 0; !desc->origin && axis < 3; axis++)
        views->origin[axis] = views->origin_uniforms.position[axis] = shift[axis];
    for (uint32_t view = 0; view < layout->view_count; view++) {
        hiz_matrix matrix = read_doubles(conventions, desc->world_to_clip_doubles + 16 * view);
        for (int row = 0; row < 4; row++) {
            matrix.at[row][3] += hiz_dot(matrix.at[row], (double[]){shift[0], shift[1], shift[2]});
            views->world_to_clip[view][element_at(conventions, row, 3)] = matrix.at[row][3];
        }
        views->uniforms[view] = hiz_fold_view(conventions, layout->size, matrix);
        allow_for_doubles(shift, &views->uniforms[view]);
    }
}

hiz_status hiz_views_read(hiz_context *context, const hiz_rebuild_desc *desc,
                          const hiz_conventions *conventions, const hiz_layout *layout,
                          hiz_views *views)
{
    const double *doubles = desc->world_to_clip_doubles;
    HIZ_REQUIRE(context, !doubles || !desc->world_to_clip,
                "desc has both world_to_clip and world_to_clip_doubles; give one");
    float *floats = &views->world_to_clip[0][0];
    for (uint32_t i = 0; doubles && i < 16 * layout->view_count; i++)
        views->world_to_clip[i / 16][i % 16] = doubles[i];
    HIZ_TRY(hiz_check_projections(context, doubles ? "world_to_clip_doubles" : "world_to_clip",
                                  conventions, layout->size, doubles ? floats : desc->world_to_clip,
                                  layout->view_count));
    HIZ_TRY(hiz_check_origin(context, "origin", desc->origin));
    views->origin_uniforms = hiz_make_origin_uniforms(desc->origin);
    for (int axis = 0; axis < 3; axis++)
        views->origin[axis] = desc->origin ? desc->origin[axis] : 0;
    if (doubles) {
        fold_doubles(desc, conventions, layout, views);
        /* Far out, floats lose the direction of depth until the origin is taken off. */
        return hiz_check_projections(context, "world_to_clip_doubles", conventions, layout->size,
                                     floats, layout->view_count);
    }
    memcpy(floats, desc->world_to_clip, layout->view_count * sizeof(float[16]));
    for (uint32_t view = 0; view < layout->view_count; view++)
        views->uniforms[view] =
            hiz_make_view_uniforms(conventions, layout->size, views->world_to_clip[view]);
    return HIZ_OK;
}
