#include "lib/query/transforms.h"

#include "lib/base/numbers.h"
#include "lib/core/descriptor.h"
#include "shaders/query/parameters.h"

#include <stdlib.h>
#include <string.h>

hiz_status hiz_transforms_read(hiz_context *context, const hiz_objects *desc,
                               hiz_transforms *transforms)
{
    HIZ_REQUIRE(context, desc->transforms || !desc->transform_indices,
                "objects.transform_indices needs objects.transforms to index");
    if (!desc->transforms)
        return HIZ_OK;
    HIZ_TRY(hiz_check_choice(context, "objects.transform_layout", desc->transform_layout, 1,
                             HIZ_TRANSFORM_3X4_ROW_MAJOR, "HIZ_TRANSFORM_"));
    transforms->layout = desc->transform_layout;
    transforms->are_doubles = desc->flags & HIZ_OBJECTS_DOUBLE_TRANSFORMS;
    uint32_t bytes = 4 * hiz_transform_rows(transforms) *
                     (transforms->are_doubles ? sizeof(double) : sizeof(float));
    transforms->view = hiz_per_object(desc->count, bytes);
    if (desc->transform_indices) {
        HIZ_REQUIRE(context, desc->transform_count || !desc->count,
                    "objects.transform_count is 0; give the size of the table that is indexed");
        transforms->view = hiz_table(desc->transform_count, bytes);
        transforms->indices = hiz_per_object(desc->count, sizeof(uint32_t));
        HIZ_TRY(hiz_read_input(context, "objects.transform_indices", desc->transform_indices,
                               &transforms->indices));
    }
    HIZ_TRY(hiz_read_input(context, "objects.transforms", desc->transforms, &transforms->view));
    HIZ_REQUIRE(context, !transforms->are_doubles || !hiz_has_buffer(&transforms->view),
                "objects.transforms is a buffer, but doubles must be in CPU memory");
    return HIZ_OK;
}

static hiz_status reserve_floats(hiz_context *context, uint64_t count)
{
    if (count <= context->rounded_capacity)
        return HIZ_OK;
    uint64_t capacity = hiz_max(count, context->rounded_capacity * 3 / 2);
    float *floats = capacity <= SIZE_MAX / sizeof *floats
                        ? realloc(context->rounded_transforms, capacity * sizeof *floats)
                        : NULL;
    if (!floats)
        return HIZ_FAIL(context, HIZ_ERROR_MEMORY, "out of memory to round objects.transforms");
    context->rounded_transforms = floats;
    context->rounded_capacity = capacity;
    return HIZ_OK;
}

/* The origin is scaled by the last row, since a w that is off by rounding moves a far point a long
 * way. */
static void subtract_origin(const hiz_transforms *transforms, double *matrix)
{
    const bool has_last_row = hiz_transform_rows(transforms) == 4;
    for (int column = 0; column < 4; column++) {
        double w =
            has_last_row ? matrix[hiz_transform_element(transforms, 3, column)] : column == 3;
        for (int row = 0; w != 0 && row < 3; row++)
            matrix[hiz_transform_element(transforms, row, column)] -= w * transforms->origin[row];
    }
}

static hiz_status round_doubles(hiz_context *context, hiz_transforms *transforms)
{
    hiz_buffer_view *view = &transforms->view;
    const int numbers = 4 * hiz_transform_rows(transforms);
    HIZ_TRY(reserve_floats(context, (uint64_t)view->count * numbers));
    float *floats = context->rounded_transforms;
    for (uint64_t index = 0; index < view->count; index++, floats += numbers) {
        double doubles[16];
        memcpy(doubles, (const char *)view->memory + view->offset + index * view->stride,
               numbers * sizeof *doubles);
        subtract_origin(transforms, doubles);
        for (int i = 0; i < numbers; i++)
            floats[i] = (float)doubles[i];
    }
    view->memory = context->rounded_transforms;
    view->offset = 0;
    view->stride = view->element_bytes = numbers * sizeof(float);
    return HIZ_OK;
}

hiz_status hiz_transforms_upload(hiz_context *context, hiz_transforms *transforms)
{
    if (transforms->are_doubles && !hiz_has_buffer(&transforms->view))
        HIZ_TRY(round_doubles(context, transforms));
    HIZ_TRY(hiz_array_upload(context, &transforms->view, HIZ_SCRATCH_TRANSFORMS));
    return hiz_array_upload(context, &transforms->indices, HIZ_SCRATCH_INDICES);
}

void hiz_pass_reads_transforms(hiz_pass *pass, const hiz_transforms *transforms)
{
    if (!transforms->layout)
        return;
    hiz_buffer_view view = transforms->view;
    pass->variant |= OBJECTS_LAYOUT(transforms->layout) |
                     (transforms->are_doubles ? TRANSFORMS_ARE_RELATIVE : 0) |
                     (hiz_widen_to_vectors(&view, sizeof(vec4)) ? TRANSFORMS_ARE_VEC4 : 0);
    pass->arrays[OBJECTS_TRANSFORMS_BINDING] = hiz_reading(view);
    hiz_pass_may_use(pass, OBJECTS_INDICES_BINDING, hiz_reading(transforms->indices),
                     OBJECTS_HAVE_INDICES);
}
