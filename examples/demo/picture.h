/* One PNG that shows a view, its pyramid and a map of what was culled. */
#ifndef DEMO_PICTURE_H
#define DEMO_PICTURE_H

#include "examples/demo/verdict.h"
#include "tools/renderer.h"

typedef struct {
    hiz_context *context;
    hiz_pyramid *pyramid;
    renderer *painter;
    const render_target *target; /* holds the view, shaded */
    camera view;
    const uint32_t *reasons; /* for each object */
} picture_subject;

bool picture_write(const char *path, const picture_subject *subject);

#endif
