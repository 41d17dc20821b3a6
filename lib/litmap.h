#ifndef HIZ_LITMAP_H
#define HIZ_LITMAP_H

#include "lib/pyramid.h"

struct hiz_litmap {
    hiz_context *context;
    hiz_conventions camera;
    hiz_pyramid *pyramid; /* an N-buffer of both extremes, with the keys of litmap.glsl */
    hiz_gl_buffer cells;  /* of cells.glsl */
    uint32_t view_cells;
};

#endif
