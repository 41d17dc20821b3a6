/* A validated array of bounds, as bounds.glsl reads it. */
#ifndef HIZ_BOUNDS_H
#define HIZ_BOUNDS_H

#include "lib/core/pass.h"

typedef struct {
    hiz_buffer_view view;
    uint32_t shape;
    uint32_t first_part, second_part; /* bytes into an element */
    float sprite_size;
} hiz_bounds;

/* `owner` names the descriptor. On entry, `bounds` has its shape and sprite size as given, and its
 * view has the count and objects_per_element. */
hiz_status hiz_bounds_read(hiz_context *context, const char *owner, const char *name,
                           const hiz_array *array, int32_t second_offset, hiz_bounds *bounds);

bool hiz_bounds_overlap(const hiz_bounds *bounds, const hiz_buffer_view *view);

/* Gives a pass the array and the variant of bounds.glsl. */
void hiz_pass_reads_bounds(hiz_pass *pass, const hiz_bounds *bounds);

#endif
