/* A rebuild's matrices, from floats or doubles. */
#ifndef HIZ_VIEWS_H
#define HIZ_VIEWS_H

#include "lib/pyramid/make_uniforms.h"

/* The matrices take positions relative to the origin, which is the host's or the library's. */
typedef struct {
    float world_to_clip[HIZ_MAX_VIEWS][16];
    double origin[3];
    hiz_origin_uniforms origin_uniforms;
    hiz_view_uniforms uniforms[HIZ_MAX_VIEWS];
} hiz_views;

hiz_status hiz_views_read(hiz_context *context, const hiz_rebuild_desc *desc,
                          const hiz_conventions *conventions, const hiz_layout *layout,
                          hiz_views *views);

#endif
