/* Litmaps and their queries in one call each. Everything is released after the test. */
#ifndef TESTS_SUPPORT_LITMAPS_H
#define TESTS_SUPPORT_LITMAPS_H

#include "tests/support/support.h"

typedef struct {
    float nearer, farther;
} interval;

typedef struct {
    const uint32_t *reasons;
    const interval *intervals; /* for each caster, one for each view */
} caster_answers;

/* Fills in struct_size and, where they are missing, gl_conventions. */
hiz_litmap *make_litmap(hiz_litmap_desc desc);

/* `desc` needs no struct_size, outputs or intervals. */
caster_answers query_casters(hiz_litmap *litmap, uint32_t view_count, hiz_caster_desc desc);

#define BOXES_IN_MEMORY(boxes, box_count)                                                          \
    HIZ_DESC(hiz_objects, .count = (box_count), .bounds = HIZ_DESC(hiz_array, .memory = (boxes)))

#endif
