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

/* These conventions describe camera_matrix() to libhiz. */
extern const hiz_conventions camera_conventions;

/* Returns the world-to-clip matrix, whose 16 floats start at `.raw[0]`. */
mat4s camera_matrix(camera view, int width, int height);

/* Describes the camera to libhiz's choice of levels, for a viewport of that height. The threshold
 * is in pixels. */
hiz_lod camera_lod(camera view, int height, float threshold);

/* Returns the camera for one frame of a walk. The walk moves from each view towards its target
 * while looking around, and then cuts to the next view. */
camera camera_on_walk(const camera *views, uint32_t view_count, uint32_t frame,
                      uint32_t frame_count);

#endif
