#ifndef HIZ_LITMAP_H
#define HIZ_LITMAP_H

#include "lib/pyramid/pyramid.h"

struct hiz_litmap {
    hiz_context *context;
    hiz_conventions camera;
    hiz_pyramid *pyramid;  /* an N-buffer of both extremes, with the keys of caster.glsl */
    hiz_buffer_view cells; /* of cells.glsl, as words */
    uint32_t view_cells;
};

/* In receivers.c: validates a rebuild and appends its passes. */
hiz_status hiz_receivers_prepare(hiz_litmap *litmap, const hiz_litmap_rebuild_desc *given);

#endif
