/* A walk through a scene's views that checks and times two-phase culling against drawing all. */
#ifndef TOOLS_WALK_H
#define TOOLS_WALK_H

#include "tools/frame_check.h"

typedef struct {
    uint32_t frames;
    culling_options culling;
    render_pass pass;
} walk_options;

/* The costs are means per frame, and the rest are sums. */
frame_findings walk_run(hiz_context *context, scene_renderers painters, const render_target *target,
                        walk_options options);

#endif
