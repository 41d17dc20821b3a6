/* Casts a ray through each sample, and finds where it passes through boxes. A ray is as wide as the
 * sample's texel, because any pixel of that may have given the depth. */
#ifndef HIZ_DIAGNOSTICS_RAYS_H
#define HIZ_DIAGNOSTICS_RAYS_H

#include "lib/diagnostics/boxes.h"
#include "lib/diagnostics/camera.h"
#include "lib/diagnostics/samples.h"

enum { HIZ_MAX_HITS = 24 };

typedef struct {
    double low, high;
} hiz_interval;

/* The boxes come in the order that the depth test prefers. The last hit of a full ray has no end,
 * and so stands for all further boxes too. */
typedef struct {
    uint32_t count;
    hiz_interval z[HIZ_MAX_HITS]; /* z / w, times the camera's z_sign */
    hiz_interval w[HIZ_MAX_HITS];
} hiz_ray;

typedef struct {
    hiz_camera camera;
    uint32_t boxes_in_view; /* that reach into the frustum */
    /* Those that are centred in it, ahead of the eye, and several texels wide. */
    uint32_t boxes_in_full_view;
    hiz_ray at[HIZ_MAX_SAMPLES];
} hiz_rays;

void hiz_rays_cast(const hiz_camera *camera, const hiz_samples *samples, const hiz_boxes *boxes,
                   hiz_rays *rays);

#endif
