/* The host's objects, read on the CPU as oriented boxes. */
#ifndef HIZ_DIAGNOSTICS_BOXES_H
#define HIZ_DIAGNOSTICS_BOXES_H

#include "lib/query/objects.h"

typedef struct {
    double center[3];
    double axes[3][3]; /* the directions of its edges, which need not have length 1 */
    double extent[3];  /* half of its size, in multiples of each axis */
    double padding;    /* pixels on every side, for a sprite */
} hiz_box;

enum { HIZ_BOXES_ARRAYS = 5 };

typedef struct {
    hiz_object_set objects; /* with every array in CPU memory, and only the live ones counted */
    void *downloads[HIZ_BOXES_ARRAYS];
} hiz_boxes;

/* Waits for the arrays that are in buffers. Call hiz_boxes_close() even if this fails. */
hiz_status hiz_boxes_open(hiz_context *context, const hiz_objects *objects, hiz_boxes *boxes);
void hiz_boxes_close(hiz_boxes *boxes);

/* False for an object whose bounds or transform say nothing of where it is. */
bool hiz_boxes_get(const hiz_boxes *boxes, uint32_t index, hiz_box *box);

#endif
