/* Times whole, shaded frames of a camera that stands still, by the clock and from an idle GPU. */
#ifndef TOOLS_STILL_VIEW_H
#define TOOLS_STILL_VIEW_H

#include "tools/frame_check.h"

/* Each time is the median of at least that many frames, over at least that long. */
typedef struct {
    int frames;
    double milliseconds;
} sampling;

typedef struct {
    const render_target *target;
    camera view;
    sampling least;
    frame_cost frustum; /* of drawing the instances in the frustum, batched beforehand */
    float *depth;       /* of that frame, which is also left in the target */
} still_view;

still_view still_view_create(const instance_renderer *painter, const render_target *target,
                             camera view, sampling least);
void still_view_destroy(still_view *still);

/* Lets the culler's history settle, and then times and checks its frame. Its depth must be the
 * frustum's or, with a threshold, the reference's. Adds what is wrong to `faults`. */
frame_cost still_view_cull(const still_view *still, scene_culler *culler, frame_faults *faults);

#endif
