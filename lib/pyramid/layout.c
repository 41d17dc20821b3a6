#include "lib/pyramid/layout.h"

#include "hiz.h"
#include "lib/base/numbers.h"
#include "shaders/pyramid/uniforms.h"

uint32_t hiz_layout_texels(const hiz_layout *layout, uint32_t level, int axis)
{
    return ((layout->size[axis] - 1) >> (layout->is_nbuffer ? layout->first_level : level)) + 1;
}

void hiz_layout_place(const hiz_layout *layout, uint32_t level, uint32_t mip_tail_copy,
                      uint32_t rectangle[4])
{
    for (int axis = 0; axis < 2; axis++) {
        rectangle[axis] = 0;
        rectangle[2 + axis] = hiz_layout_texels(layout, level, axis);
        if (level > layout->first_level)
            rectangle[axis] =
                layout->strip_corner[axis] +
                layout->strip_direction[axis] *
                    HIZ_STRIP_OFFSET(layout->strip_length, level - layout->first_level - 1);
        if (level > HIZ_TILE_LEVEL)
            rectangle[axis] += mip_tail_copy * layout->mip_tail_shift[axis];
    }
}

/* The strip starts past the finest level on the axis `beside`, and runs along the axis `along`. */
static hiz_layout with_strip(hiz_layout layout, int beside, int along)
{
    layout.strip_corner[beside] = hiz_layout_texels(&layout, layout.first_level, beside);
    layout.strip_direction[along] = 1;
    layout.strip_length = hiz_layout_texels(&layout, layout.first_level, along);
    layout.mip_tail_shift[1 - along] = hiz_layout_texels(&layout, HIZ_TILE_LEVEL + 1, 1 - along);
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
