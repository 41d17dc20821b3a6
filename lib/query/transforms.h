/* The validated transforms of a hiz_objects, as transforms.glsl reads them. */
#ifndef HIZ_TRANSFORMS_H
#define HIZ_TRANSFORMS_H

#include "lib/core/pass.h"

/* All zero if there are none. */
typedef struct {
    hiz_buffer_view view, indices;
    uint32_t layout;
    /* Doubles are rounded as they are uploaded, after the origin is taken off their translations.
     */
    bool are_doubles;
    float origin[3];
} hiz_transforms;

hiz_status hiz_transforms_read(hiz_context *context, const hiz_objects *desc,
                               hiz_transforms *transforms);

static inline int hiz_transform_rows(const hiz_transforms *transforms)
{
    return transforms->layout <= HIZ_TRANSFORM_4X4_ROW_MAJOR ? 4 : 3;
}

/* Where an element of the matrix lies among a transform's numbers. */
static inline int hiz_transform_element(const hiz_transforms *transforms, int row, int column)
{
    bool by_rows = transforms->layout == HIZ_TRANSFORM_4X4_ROW_MAJOR ||
                   transforms->layout == HIZ_TRANSFORM_3X4_ROW_MAJOR;
    return by_rows ? 4 * row + column : hiz_transform_rows(transforms) * column + row;
}

hiz_status hiz_transforms_upload(hiz_context *context, hiz_transforms *transforms);

/* Gives a pass the arrays and the variant of transforms.glsl. */
void hiz_pass_reads_transforms(hiz_pass *pass, const hiz_transforms *transforms);

#endif
