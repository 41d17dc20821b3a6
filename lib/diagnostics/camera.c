#include "lib/diagnostics/camera.h"

#include <math.h>

static bool keeps_smaller_z(const hiz_camera *camera, const hiz_conventions *conventions)
{
    if (conventions->encoding > HIZ_ENCODING_PROJECTED)
        return hiz_camera_z_rises(camera) != ((conventions->flags & HIZ_VIEW_KEEPS_FARTHEST) != 0);
    return (conventions->depth == HIZ_DEPTH_STANDARD) ==
           (conventions->depth_range[0] <= conventions->depth_range[1]);
}

bool hiz_camera_make(const float matrix[16], const double *origin,
                     const hiz_conventions *conventions, hiz_camera *camera)
{
    *camera = (hiz_camera){.to_clip = hiz_matrix_read(matrix, conventions->matrix_layout)};
    for (int column = 0; column < 4 && conventions->flags & HIZ_VIEW_FLIP_Y; column++)
        camera->to_clip.at[1][column] *= -1;
    for (int axis = 0; axis < 3; axis++) {
        camera->origin[axis] = origin ? origin[axis] : 0;
        camera->is_perspective |= camera->to_clip.at[3][axis] != 0;
    }
    if (!hiz_matrix_invert(camera->to_clip, &camera->from_clip))
        return false;
    camera->z_sign = keeps_smaller_z(camera, conventions) ? 1 : -1;
    return true;
}

double hiz_camera_w(const hiz_camera *camera, const double xy[2], double z)
{
    const double *row = camera->from_clip.at[3];
    double reciprocal = row[0] * xy[0] + row[1] * xy[1] + row[2] * z + row[3];
    return reciprocal > 0 ? 1 / reciprocal : INFINITY;
}

bool hiz_camera_is_ordinary(const hiz_camera *camera)
{
    const double *z = camera->to_clip.at[2], *w = camera->to_clip.at[3];
    double product = 0, z_squared = 0, w_squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        product += z[axis] * w[axis];
        z_squared += z[axis] * z[axis];
        w_squared += w[axis] * w[axis];
    }
    return product * product >= (1 - 1e-9) * z_squared * w_squared;
}

bool hiz_cameras_are_equal(const hiz_camera *a, const hiz_camera *b)
{
    bool are_equal = a->z_sign == b->z_sign;
    for (int i = 0; i < 16; i++)
        are_equal &= a->to_clip.at[i / 4][i % 4] == b->to_clip.at[i / 4][i % 4];
    for (int axis = 0; axis < 3; axis++)
        are_equal &= a->origin[axis] == b->origin[axis];
    return are_equal;
}

/* A projection by itself neither turns nor moves the eye. It may be off centre or oblique. */
bool hiz_camera_is_bare_projection(const hiz_camera *camera)
{
    const double(*m)[4] = camera->to_clip.at;
    bool is_unturned = m[0][1] == 0 && m[1][0] == 0 && m[0][0] > 0;
    if (!camera->is_perspective)
        return is_unturned && m[0][2] == 0 && m[1][2] == 0;
    return is_unturned && m[3][0] == 0 && m[3][1] == 0 && m[0][3] == 0 && m[1][3] == 0 &&
           m[3][3] == 0;
}

bool hiz_camera_has_eye_at_zero(const hiz_camera *camera)
{
    const double(*m)[4] = camera->to_clip.at;
    return camera->is_perspective && fabs(m[0][3]) + fabs(m[1][3]) + fabs(m[3][3]) < 1e-4;
}
