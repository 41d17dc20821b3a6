#include "lib/diagnostics/boxes.h"

#include "lib/base/numbers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double AFFINE_TOLERANCE = 1e-5;

static hiz_status download_array(hiz_context *context, hiz_buffer_view *array, void **copy)
{
    if (array->memory || array->count == 0)
        return HIZ_OK;
    *copy = malloc(hiz_array_bytes(array));
    if (!*copy)
        return HIZ_FAIL(context, HIZ_ERROR_MEMORY, "out of memory for a copy of the objects");
    HIZ_TRY(hiz_array_download(context, array, *copy));
    array->memory = *copy;
    array->offset = 0;
    return HIZ_OK;
}

static const char *element(const hiz_buffer_view *array, uint32_t index)
{
    return (const char *)array->memory + array->offset + (uint64_t)index * array->stride;
}

static uint32_t read_word(const hiz_buffer_view *array, uint32_t index)
{
    uint32_t word;
    memcpy(&word, element(array, index), sizeof word);
    return word;
}

static double read_float(const char *floats, int index)
{
    float value;
    memcpy(&value, floats + index * sizeof value, sizeof value);
    return value;
}

hiz_status hiz_boxes_open(hiz_context *context, const hiz_objects *objects, hiz_boxes *boxes)
{
    *boxes = (hiz_boxes){0};
    hiz_object_set *set = &boxes->objects;
    HIZ_TRY(hiz_objects_read(context, objects, set));
    hiz_buffer_view *arrays[] = {&set->bounds.view, &set->transforms.view, &set->transforms.indices,
                                 &set->live_count, &set->mesh_indices};
    for (int i = 0; i < HIZ_BOXES_ARRAYS; i++)
        HIZ_TRY(download_array(context, arrays[i], &boxes->downloads[i]));
    if (set->live_count.count)
        set->count = hiz_min(set->count, read_word(&set->live_count, 0));
    return HIZ_OK;
}

void hiz_boxes_close(hiz_boxes *boxes)
{
    for (int i = 0; i < HIZ_BOXES_ARRAYS; i++)
        free(boxes->downloads[i]);
}

/* A sphere is read as the cube around it, and a sprite as a point with padding. */
static void read_bounds(const hiz_object_set *set, uint32_t index, hiz_box *box)
{
    const char *first = element(&set->bounds.view, index) + set->bounds.first_part;
    const char *second = element(&set->bounds.view, index) + set->bounds.second_part;
    box->padding = 0;
    if (set->bounds.shape == HIZ_SHAPE_SPRITE)
        box->padding =
            (set->bounds.sprite_size > 0 ? set->bounds.sprite_size : read_float(second, 0)) / 2;
    for (int axis = 0; axis < 3; axis++) {
        double center = read_float(first, axis), extent = 0;
        if (set->bounds.shape != HIZ_SHAPE_SPRITE)
            extent = read_float(second, set->bounds.shape == HIZ_SHAPE_SPHERE ? 0 : axis);
        if (set->bounds.shape == HIZ_SHAPE_MIN_MAX) {
            extent = (extent - center) / 2;
            center += extent;
        }
        box->center[axis] = center;
        box->extent[axis] = extent;
        for (int i = 0; i < 3; i++)
            box->axes[axis][i] = i == axis;
    }
}

static double read_element(const hiz_transforms *transforms, uint32_t index, int row, int column)
{
    const char *numbers = element(&transforms->view, index);
    int at = hiz_transform_element(transforms, row, column);
    if (!transforms->are_doubles)
        return read_float(numbers, at);
    double value;
    memcpy(&value, numbers + at * sizeof value, sizeof value);
    return value;
}

static bool apply_transform(const hiz_transforms *transforms, uint32_t index, hiz_box *box)
{
    if (transforms->indices.count)
        index = read_word(&transforms->indices, index);
    if (index >= transforms->view.count)
        return false;
    const double center[3] = {box->center[0], box->center[1], box->center[2]};
    for (int row = 0; row < 3; row++) {
        box->center[row] = read_element(transforms, index, row, 3);
        for (int column = 0; column < 3; column++) {
            box->axes[column][row] = read_element(transforms, index, row, column);
            box->center[row] += box->axes[column][row] * center[column];
        }
    }
    double from_affine = 0;
    for (int column = 0; hiz_transform_rows(transforms) == 4 && column < 4; column++)
        from_affine += fabs(read_element(transforms, index, 3, column) - (column == 3));
    return from_affine <= AFFINE_TOLERANCE;
}

bool hiz_boxes_get(const hiz_boxes *boxes, uint32_t index, hiz_box *box)
{
    const hiz_object_set *set = &boxes->objects;
    uint32_t bounds_index = set->has_meshes ? read_word(&set->mesh_indices, index) : index;
    if (bounds_index >= set->bounds.view.count)
        return false;
    read_bounds(set, bounds_index, box);
    if (set->transforms.layout && !apply_transform(&set->transforms, index, box))
        return false;
    const double *center = box->center, *extent = box->extent;
    return extent[0] >= 0 && extent[1] >= 0 && extent[2] >= 0 && box->padding >= 0 &&
           isfinite(center[0] + center[1] + center[2] + extent[0] + extent[1] + extent[2] +
                    box->padding);
}
