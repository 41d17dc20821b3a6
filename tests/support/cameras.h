/* Cameras as engines build them, in doubles. They are for standard Z and OpenGL's clip range. */
#ifndef TESTS_SUPPORT_CAMERAS_H
#define TESTS_SUPPORT_CAMERAS_H

#include "tests/support/algebra.h"

mapping perspective(double focal_length, double aspect, double near, double far);
mapping orthographic(double half_height, double aspect, double near, double far);
/* World to eye, with +Y up. */
mapping look_at(vector eye, vector target);
/* Makes a plane in eye space the near plane. The eye is on its negative side. */
mapping with_near_plane(mapping projection, vector plane);
/* A world-space plane in eye space. */
vector plane_in_view(const mapping *view, vector plane);

#endif
