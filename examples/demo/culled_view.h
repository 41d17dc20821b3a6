/* One view after culling, which the picture and its map are drawn from. */
#ifndef DEMO_CULLED_VIEW_H
#define DEMO_CULLED_VIEW_H

#include "examples/demo/result.h"
#include "tools/renderer.h"

typedef struct {
    hiz_context *context;
    hiz_pyramid *pyramid;
    renderer *painter;
    const render_target *target; /* holds the view, shaded */
    camera view;
    const uint32_t *reasons; /* for each object */
} culled_view;

#endif
