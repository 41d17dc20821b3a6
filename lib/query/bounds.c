#include "lib/query/bounds.h"

#include "lib/base/numbers.h"
#include "shaders/query/parameters.h"

#include <stdlib.h>

enum { VECTOR_BYTES = 3 * sizeof(float) };

static uint32_t second_part_bytes(const hiz_bounds *bounds)
{
    return bounds->shape <= HIZ_SHAPE_CENTER_EXTENT ? VECTOR_BYTES : sizeof(float);
}

/* An element runs from whichever part comes first in memory to the end of the other. */
hiz_status hiz_bounds_read(hiz_context *context, const char *owner, const char *name,
                           const hiz_array *array, int32_t second_offset, hiz_bounds *bounds)
{
    bounds->shape = bounds->shape ? bounds->shape : HIZ_SHAPE_MIN_MAX;
    int64_t second = second_offset ? second_offset : VECTOR_BYTES;
    int64_t second_bytes = second_part_bytes(bounds);
    HIZ_REQUIRE(context,
                second % 4 == 0 && (second >= VECTOR_BYTES || second <= -second_bytes) &&
                    llabs(second) <= HIZ_MAX_STRIDE - VECTOR_BYTES,
                "%s.second_offset is %d; it must be a multiple of 4 that keeps the two parts apart "
                "and within a stride",
                owner, second_offset);
    if (bounds->sprite_size > 0)
        second = 0;
    bounds->first_part = second < 0 ? -second : 0;
    bounds->second_part = second < 0 ? 0 : second;
    bounds->view.stride = bounds->view.element_bytes =
        hiz_max(bounds->first_part + VECTOR_BYTES, bounds->second_part + second_bytes);
    bounds->view.offset -= bounds->first_part;
    return hiz_read_input(context, name, array, &bounds->view);
}

/* The host's own fields may lie between the two parts. */
bool hiz_bounds_overlap(const hiz_bounds *bounds, const hiz_buffer_view *view)
{
    hiz_buffer_view first = bounds->view, second = bounds->view;
    first.offset += bounds->first_part;
    first.element_bytes = VECTOR_BYTES;
    second.offset += bounds->second_part;
    second.element_bytes = second_part_bytes(bounds);
    return hiz_arrays_overlap(view, &first) || hiz_arrays_overlap(view, &second);
}

static uint32_t choose_vectors(const hiz_bounds *bounds, hiz_buffer_view *view)
{
    uint32_t gap = bounds->second_part == sizeof(vec4) ? BOUNDS_HAVE_GAP : 0;
    if (!gap && bounds->second_part != VECTOR_BYTES)
        return 0;
    if (hiz_widen_to_vectors(view, sizeof(vec4)))
        return BOUNDS_ARE_VEC4 | gap;
    return hiz_widen_to_vectors(view, sizeof(vec2)) ? BOUNDS_ARE_VEC2 | gap : 0;
}

void hiz_pass_reads_bounds(hiz_pass *pass, const hiz_bounds *bounds)
{
    hiz_buffer_view view = bounds->view;
    pass->variant |= OBJECTS_SHAPE(bounds->shape) | choose_vectors(bounds, &view);
    pass->arrays[OBJECTS_BOUNDS_BINDING] = hiz_reading(view);
}
