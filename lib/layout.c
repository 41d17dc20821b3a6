#include "lib/layout.h"

#include "hiz.h"
#include "lib/numbers.h"
#include "shaders/record.h"

uint32_t hiz_layout_texels(const hiz_layout *layout, uint32_t level, int axis)
{
    return ((layout->size[axis] - 1) >> (layout->is_nbuffer ? layout->first_level : level)) + 1;
}

void hiz_layout_place(const hiz_layout *layout, uint32_t level, uint32_t summit,
                      uint32_t rectangle[4])
{
    for (int axis = 0; axis < 2; axis++) {
        rectangle[axis] = 0;
        rectangle[2 + axis] = hiz_layout_texels(layout, level, axis);
        if (level > layout->first_level)
            rectangle[axis] =
                layout->strip_corner[axis] +
                layout->strip_direction[axis] *
                    HIZ_STRIP_OFFSET(layout->strip_span, level - layout->first_level - 1);
        if (level > HIZ_TILE_LEVEL)
            rectangle[axis] += summit * layout->summit_shift[axis];
    }
}

/* Starts the strip past the finest level on the axis `beside`, and runs it along `along`. */
static hiz_layout with_strip(hiz_layout layout, int beside, int along)
{
    layout.strip_corner[beside] = hiz_layout_texels(&layout, layout.first_level, beside);
    layout.strip_direction[along] = 1;
    layout.strip_span = hiz_layout_texels(&layout, layout.first_level, along);
    layout.summit_shift[1 - along] = hiz_layout_texels(&layout, HIZ_TILE_LEVEL + 1, 1 - along);
    for (uint32_t level = layout.first_level; level <= layout.last_level; level++) {
        uint32_t place[4];
        hiz_layout_place(&layout, level, 1, place);
        for (int axis = 0; axis < 2; axis++)
            layout.texture_size[axis] =
                hiz_max(layout.texture_size[axis], place[axis] + place[2 + axis]);
    }
    return layout;
}

static bool plan_atlas(hiz_layout *layout, uint32_t max_texture_size)
{
    const hiz_layout bare = *layout;
    uint64_t least_area = UINT64_MAX;
    for (int choice = 0; choice < 4; choice++) {
        hiz_layout tried = with_strip(bare, choice / 2, choice % 2);
        uint64_t width = tried.texture_size[0], height = tried.texture_size[1];
        if (hiz_max(width, height) <= max_texture_size && width * height < least_area) {
            least_area = width * height;
            *layout = tried;
        }
    }
    return least_area != UINT64_MAX;
}

bool hiz_layout_plan(hiz_layout *layout, uint32_t max_texture_size)
{
    *layout = (hiz_layout){.size = {layout->size[0], layout->size[1]},
                           .first_level = layout->first_level,
                           .level_limit = layout->level_limit,
                           .extremes = layout->extremes,
                           .view_count = layout->view_count,
                           .is_nbuffer = layout->is_nbuffer};
    uint32_t spanning_level = hiz_log2_up(hiz_max(layout->size[0], layout->size[1]));
    layout->last_level = hiz_max(hiz_min(spanning_level, layout->level_limit), layout->first_level);
    layout->extreme_layers = layout->is_nbuffer ? layout->last_level - layout->first_level + 1 : 1;
    layout->view_layers = layout->extreme_layers * (layout->extremes == HIZ_EXTREME_BOTH ? 2 : 1);
    if (!layout->is_nbuffer)
        return plan_atlas(layout, max_texture_size);
    for (int axis = 0; axis < 2; axis++)
        layout->texture_size[axis] =
            hiz_divide_up(hiz_layout_texels(layout, layout->first_level, axis), 2);
    return true;
}

void hiz_layout_record(const hiz_layout *layout, uint32_t *record)
{
    for (int axis = 0; axis < 2; axis++) {
        record[HIZ_AT_SIZE + axis] = layout->size[axis];
        record[HIZ_AT_HALF_SIZE + axis] = hiz_float_word(0.5 * layout->size[axis]);
        record[HIZ_AT_EDGE + axis] = hiz_float_word(0.5 * layout->size[axis] + HIZ_PIXEL_SLACK);
        record[HIZ_AT_PIXEL_SIZE + axis] = hiz_float_word(1.0 / layout->size[axis]);
        record[HIZ_AT_ALMOST_SIZE + axis] = hiz_float_word(layout->size[axis]) - 1;
        record[HIZ_AT_TEXEL_SIZE + axis] = hiz_float_word(1.0 / layout->texture_size[axis]);
        record[HIZ_AT_STRIP_CORNER + axis] = layout->strip_corner[axis];
        record[HIZ_AT_STRIP_DIRECTION + axis] = layout->strip_direction[axis];
        record[HIZ_AT_SUMMIT_SHIFT + axis] = layout->summit_shift[axis];
    }
    record[HIZ_AT_FIRST_LEVEL] = layout->first_level;
    record[HIZ_AT_FINEST_SCALE] = hiz_float_word(1.0 / (1U << layout->first_level));
    record[HIZ_AT_LAST_LEVEL] = layout->last_level;
    record[HIZ_AT_IS_NBUFFER] = layout->is_nbuffer;
    record[HIZ_AT_STRIP_SPAN] = layout->strip_span;
    record[HIZ_AT_VIEW_LAYERS] = layout->view_layers;
    record[HIZ_AT_NEAREST_LAYER] = layout->view_layers - layout->extreme_layers;
    record[HIZ_AT_HAS_FARTHEST] = layout->extremes != HIZ_EXTREME_NEAREST;
    record[HIZ_AT_HAS_NEAREST] = layout->extremes != HIZ_EXTREME_FARTHEST;
    uint64_t longest = hiz_max(layout->size[0], layout->size[1]);
    record[HIZ_AT_SHAPE_LEVEL] =
        hiz_max(layout->first_level, hiz_log2_up(hiz_divide_up(longest, HIZ_MAX_SHAPE_CELLS)));
}
