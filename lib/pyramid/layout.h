/* Where a pyramid's levels lie in its layered texture. */
#ifndef HIZ_LAYOUT_H
#define HIZ_LAYOUT_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    /* What is asked for. */
    uint32_t size[2];
    uint32_t first_level;
    uint32_t level_limit; /* of an N-buffer; UINT32_MAX for none */
    uint32_t extremes, view_count;
    bool is_nbuffer;

    /* What hiz_layout_plan() makes of it. A Hi-Z layer has its finest level in the corner, and the
     * others in a strip beside it. */
    uint32_t last_level;
    uint32_t texture_size[2];
    uint32_t extreme_layers, view_layers;
    uint32_t strip_corner[2], strip_direction[2], strip_length;
    uint32_t mip_tail_shift[2];
} hiz_layout;

/* False if no arrangement fits in a texture of that size. */
bool hiz_layout_plan(hiz_layout *layout, uint32_t max_texture_size);

/* Texels of a level along an axis. */
uint32_t hiz_layout_texels(const hiz_layout *layout, uint32_t level, int axis);

/* x, y, width and height of a Hi-Z level, in either copy of the mip tail. */
void hiz_layout_place(const hiz_layout *layout, uint32_t level, uint32_t mip_tail_copy,
                      uint32_t rectangle[4]);

#endif
