/* Perspective cameras with +Y up, standard Z and OpenGL's default clip range. */
#ifndef TOOLS_CAMERA_H
#define TOOLS_CAMERA_H

#include <cglm/struct.h>
#include <hiz.h>

#define CAMERA_FIELD_OF_VIEW (GLM_PIf / 3) /* vertical */
#define CAMERA_NEAR 0.1F
#define CAMERA_FAR 2000.0F

typedef struct {
    vec3s eye, target;
    float near, far;
} camera;

/* What to tell libhiz about these matrices. */
extern const hiz_conventions camera_conventions;

/* World to clip; `.raw[0]` is its 16 floats. */
mat4s camera_matrix(camera view, int width, int height);

/* Frame `frame` of a walk that strolls from each view towards its target, looking around, and then
 * cuts to the next view. */
camera camera_on_walk(const camera *views, uint32_t view_count, uint32_t frame,
                      uint32_t frame_count);

#endif
