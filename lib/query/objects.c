#include "lib/query/objects.h"

#include "lib/base/numbers.h"
#include "lib/core/descriptor.h"

#include <math.h>
#include <stdlib.h>

enum { VECTOR_BYTES = 3 * sizeof(float) };

static uint32_t second_part_bytes(const hiz_object_set *set)
{
    return set->shape <= HIZ_SHAPE_CENTER_EXTENT ? VECTOR_BYTES : sizeof(float);
}

/* An element runs from whichever part comes first in memory to the end of the other. */
static hiz_status read_bounds(hiz_context *context, const hiz_objects *desc, hiz_object_set *set)
{
    int64_t second = desc->second_offset ? desc->second_offset : VECTOR_BYTES;
    int64_t second_bytes = second_part_bytes(set);
    HIZ_REQUIRE(context,
                second % 4 == 0 && (second >= VECTOR_BYTES || second <= -second_bytes) &&
                    llabs(second) <= HIZ_MAX_STRIDE - VECTOR_BYTES,
                "objects.second_offset is %d; it must be a multiple of 4 that keeps the two parts "
                "apart and within a stride",
                desc->second_offset);
    if (desc->sprite_size > 0)
        second = 0;
    set->first_part = second < 0 ? -second : 0;
    set->second_part = second < 0 ? 0 : second;
    set->bounds = hiz_per_object(
        desc->count, hiz_max(set->first_part + VECTOR_BYTES, set->second_part + second_bytes));
    set->bounds.offset -= set->first_part;
    return hiz_read_input(context, "objects.bounds", desc->bounds, &set->bounds);
}

static hiz_status read_transforms(hiz_context *context, const hiz_objects *desc,
                                  hiz_object_set *set)
{
    HIZ_REQUIRE(context, desc->transforms || !desc->transform_indices,
                "objects.transform_indices needs objects.transforms to index");
    if (!desc->transforms)
        return HIZ_OK;
    HIZ_TRY(hiz_check_choice(context, "objects.transform_layout", desc->transform_layout, 1,
                             HIZ_TRANSFORM_3X4_ROW_MAJOR, "HIZ_TRANSFORM_"));
    set->transform_layout = desc->transform_layout;
    uint32_t bytes = (desc->transform_layout <= HIZ_TRANSFORM_4X4_ROW_MAJOR ? 4 : 3) * sizeof(vec4);
    set->transforms = hiz_per_object(desc->count, bytes);
    if (desc->transform_indices) {
        HIZ_REQUIRE(context, desc->transform_count || !desc->count,
                    "objects.transform_count is 0; give the size of the table that is indexed");
        set->transforms = hiz_table(desc->transform_count, bytes);
        set->indices = hiz_per_object(desc->count, sizeof(uint32_t));
        HIZ_TRY(hiz_read_input(context, "objects.transform_indices", desc->transform_indices,
                               &set->indices));
    }
    return hiz_read_input(context, "objects.transforms", desc->transforms, &set->transforms);
}

hiz_status hiz_objects_read(hiz_context *context, const hiz_objects *given, hiz_object_set *set)
{
    hiz_objects desc;
    HIZ_TRY(HIZ_READ(context, "objects", given, &desc));
    HIZ_TRY(hiz_check_flags(context, "objects.flags", desc.flags, 0));
    HIZ_TRY(hiz_check_count(context, "objects.count", desc.count));
    HIZ_TRY(
        hiz_check_choice(context, "objects.shape", desc.shape, 0, HIZ_SHAPE_SPRITE, "HIZ_SHAPE_"));
    HIZ_REQUIRE(context,
                desc.sprite_size == 0 || (desc.shape == HIZ_SHAPE_SPRITE && desc.sprite_size > 0 &&
                                          isfinite(desc.sprite_size)),
                "objects.sprite_size is %g; it is a positive number of pixels, for sprites only",
                desc.sprite_size);
    *set = (hiz_object_set){.count = desc.count,
                            .shape = desc.shape ? desc.shape : HIZ_SHAPE_MIN_MAX,
                            .sprite_size = desc.sprite_size};
    HIZ_TRY(read_bounds(context, &desc, set));
    HIZ_TRY(read_transforms(context, &desc, set));
    if (!desc.live_count)
        return HIZ_OK;
    if (desc.transform_indices && context->gpu->limits.storage_blocks < 5)
        return HIZ_FAIL(context, HIZ_ERROR_UNSUPPORTED,
                        "objects.live_count with transform_indices needs a max_storage_blocks of "
                        "5; leave one out");
    set->live_count = hiz_table(1, sizeof(uint32_t));
    return hiz_read_input(context, "objects.live_count", desc.live_count, &set->live_count);
}

hiz_status hiz_objects_upload(hiz_context *context, hiz_object_set *set)
{
    HIZ_TRY(hiz_array_upload(context, &set->bounds, HIZ_SCRATCH_BOUNDS));
    HIZ_TRY(hiz_array_upload(context, &set->transforms, HIZ_SCRATCH_TRANSFORMS));
    HIZ_TRY(hiz_array_upload(context, &set->indices, HIZ_SCRATCH_INDICES));
    return hiz_array_upload(context, &set->live_count, HIZ_SCRATCH_LIVE_COUNT);
}

bool hiz_objects_overlap(const hiz_object_set *set, const hiz_buffer_view *view)
{
    if (!hiz_has_buffer(view))
        return false;
    /* The host's own fields may lie between the two parts of the bounds. */
    hiz_buffer_view first = set->bounds, second = set->bounds;
    first.offset += set->first_part;
    first.element_bytes = VECTOR_BYTES;
    second.offset += set->second_part;
    second.element_bytes = second_part_bytes(set);
    return hiz_arrays_overlap(view, &first) || hiz_arrays_overlap(view, &second) ||
           hiz_arrays_overlap(view, &set->transforms) || hiz_arrays_overlap(view, &set->indices) ||
           hiz_arrays_overlap(view, &set->live_count);
}

/* Widens the elements to whole vectors, if they are aligned and the buffer has room for the last.
 */
static bool widen_to_vectors(hiz_buffer_view *view, uint32_t vector_bytes)
{
    hiz_buffer_view wide = *view;
    wide.element_bytes = hiz_divide_up(view->element_bytes, vector_bytes) * vector_bytes;
    if ((view->offset | view->stride) % vector_bytes != 0 ||
        (view->count > 0 && view->offset + hiz_array_bytes(&wide) > view->buffer.size))
        return false;
    *view = wide;
    return true;
}

static uint32_t choose_bounds_variant(const hiz_object_set *set, hiz_buffer_view *bounds)
{
    uint32_t gap = set->second_part == sizeof(vec4) ? BOUNDS_HAVE_GAP : 0;
    if (!gap && set->second_part != VECTOR_BYTES)
        return 0;
    if (widen_to_vectors(bounds, sizeof(vec4)))
        return BOUNDS_ARE_VEC4 | gap;
    return widen_to_vectors(bounds, sizeof(vec2)) ? BOUNDS_ARE_VEC2 | gap : 0;
}

hiz_objects_parameters hiz_pass_reads_objects(const hiz_context *context, hiz_pass *pass,
                                              const hiz_object_set *set)
{
    hiz_buffer_view bounds = set->bounds, transforms = set->transforms;
    pass->variant |= OBJECTS_SHAPE(set->shape) | OBJECTS_LAYOUT(set->transform_layout) |
                     choose_bounds_variant(set, &bounds);
    pass->arrays[OBJECTS_BOUNDS_BINDING] = hiz_reading(bounds);
    if (set->transform_layout) {
        pass->variant |= widen_to_vectors(&transforms, sizeof(vec4)) ? TRANSFORMS_ARE_VEC4 : 0;
        pass->arrays[OBJECTS_TRANSFORMS_BINDING] = hiz_reading(transforms);
    }
    if (set->indices.element_bytes) {
        pass->variant |= OBJECTS_HAVE_INDICES;
        pass->arrays[OBJECTS_INDICES_BINDING] = hiz_reading(set->indices);
    }
    if (set->live_count.count) {
        pass->variant |= OBJECTS_HAVE_LIVE_COUNT;
        pass->arrays[OBJECTS_LIVE_BINDING(context->gpu->limits.storage_blocks)] =
            hiz_reading(set->live_count);
    }
    return (hiz_objects_parameters){.first_part = set->first_part / HIZ_WORD,
                                    .second_part = set->second_part / HIZ_WORD,
                                    .sprite_size = fabsf(set->sprite_size),
                                    .transform_count = set->transforms.count};
}
