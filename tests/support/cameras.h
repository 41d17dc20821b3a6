/* Cameras as engines build them, in doubles. They are for standard Z and OpenGL's clip range. */
#ifndef TESTS_SUPPORT_CAMERAS_H
#define TESTS_SUPPORT_CAMERAS_H

#include "tests/support/algebra.h"

dmat4 perspective(double focal_length, double aspect, double near, double far);
dmat4 orthographic(double half_height, double aspect, double near, double far);
/* Returns the world-to-eye matrix, with +Y up. */
dmat4 look_at(dvec4 eye, dvec4 target);
/* Replaces the near plane with an oblique one, given in eye space. The eye is on the plane's
 * negative side. */
dmat4 with_near_plane(dmat4 projection, dvec4 plane);
/* Transforms a plane from world space to eye space. */
dvec4 plane_in_view(const dmat4 *view, dvec4 plane);

#endif
