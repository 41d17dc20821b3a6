/* A view's matrix and origin, as one set of conventions reads them. */
#ifndef HIZ_DIAGNOSTICS_CAMERA_H
#define HIZ_DIAGNOSTICS_CAMERA_H

#include "hiz.h"
#include "lib/base/matrix.h"

typedef struct {
    hiz_matrix to_clip, from_clip; /* with any flip folded in, so that y = -1 is row 0 */
    double origin[3];
    bool is_perspective;
    double z_sign; /* 1 if the depth test keeps the smaller z / w, or else -1 */
} hiz_camera;

/* False if the matrix is singular. `origin` may be NULL. */
bool hiz_camera_make(const float matrix[16], const double *origin,
                     const hiz_conventions *conventions, hiz_camera *camera);

/* Whether depth is measured along the line of sight, as with any projection but an oblique one.
 * A transposed matrix hardly ever has that form. */
bool hiz_camera_is_ordinary(const hiz_camera *camera);

/* The forms of a matrix without its view matrix, and of one for positions relative to the eye. */
bool hiz_camera_is_bare_projection(const hiz_camera *camera);
bool hiz_camera_has_eye_at_zero(const hiz_camera *camera);

bool hiz_cameras_are_equal(const hiz_camera *a, const hiz_camera *b);

/* Clip w at a point in normalised device coordinates; infinite past the horizon. */
double hiz_camera_w(const hiz_camera *camera, const double xy[2], double z);

/* For a perspective camera: whether z / w rises with distance. */
static inline bool hiz_camera_z_rises(const hiz_camera *camera)
{
    return camera->from_clip.at[3][2] < 0;
}

#endif
