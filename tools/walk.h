/* A walk through a scene's views that checks and times two-phase culling against drawing all. */
#ifndef TOOLS_WALK_H
#define TOOLS_WALK_H

#include "tools/renderer.h"

typedef struct {
    uint32_t frames;
    uint32_t kind, precision; /* HIZ_KIND_* and HIZ_PRECISION_* */
    render_pass pass;
} walk_options;

/* Means per frame. */
typedef struct {
    double objects, triangles, milliseconds;
} walk_cost;

typedef struct {
    uint32_t wrong_frames; /* whose depth differs from drawing everything */
    uint64_t drawn_twice;  /* objects, summed over the frames */
    walk_cost everything, culled;
} walk_report;

walk_report walk_run(hiz_context *context, renderer *painter, const render_target *target,
                     walk_options options);

#endif
