#include "lib/objects.h"

#include "lib/descriptor.h"
#include "lib/numbers.h"

#include <math.h>
#include <stdlib.h>

enum { VECTOR_BYTES = 3 * sizeof(float) };

static const struct {
    uint32_t column_step, row_step, rows;
} transform_layouts[] = {[HIZ_TRANSFORM_4X4_COLUMN_MAJOR] = {4, 1, 4},
                         [HIZ_TRANSFORM_4X4_ROW_MAJOR] = {1, 4, 4},
                         [HIZ_TRANSFORM_3X4_COLUMN_MAJOR] = {3, 1, 3},
                         [HIZ_TRANSFORM_3X4_ROW_MAJOR] = {1, 4, 3}};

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
    uint32_t bytes = 4 * transform_layouts[desc->transform_layout].rows * sizeof(float);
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
    if (desc.transform_indices && context->gl.limits.storage_blocks < JOB_MAX_ARRAYS)
        return HIZ_FAIL(context, HIZ_ERROR_UNSUPPORTED,
                        "objects.live_count with transform_indices needs a max_storage_blocks of "
                        "5; leave one out");
    set->live_count = hiz_table(1, sizeof(uint32_t));
    return hiz_read_input(context, "objects.live_count", desc.live_count, &set->live_count);
}

hiz_status hiz_objects_upload(hiz_context *context, hiz_object_set *set)
{
    HIZ_TRY(hiz_span_upload(context, &set->bounds, HIZ_SCRATCH_BOUNDS));
    HIZ_TRY(hiz_span_upload(context, &set->transforms, HIZ_SCRATCH_TRANSFORMS));
    HIZ_TRY(hiz_span_upload(context, &set->indices, HIZ_SCRATCH_INDICES));
    return hiz_span_upload(context, &set->live_count, HIZ_SCRATCH_LIVE_COUNT);
}

bool hiz_objects_collide(const hiz_object_set *set, const hiz_span *span)
{
    /* The host's own fields may lie between the two parts of the bounds. */
    hiz_span first = set->bounds, second = set->bounds;
    first.offset += set->first_part;
    first.element_bytes = VECTOR_BYTES;
    second.offset += set->second_part;
    second.element_bytes = second_part_bytes(set);
    return hiz_spans_collide(span, &first) || hiz_spans_collide(span, &second) ||
           hiz_spans_collide(span, &set->transforms) || hiz_spans_collide(span, &set->indices) ||
           hiz_spans_collide(span, &set->live_count);
}

static bool lies_in_pairs(const hiz_object_set *set)
{
    return set->first_part == 0 && set->second_part == 3 * sizeof(float) &&
           (set->bounds.offset | set->bounds.stride) % (2 * sizeof(float)) == 0;
}

bool hiz_objects_are_plain(const hiz_object_set *set)
{
    return set->shape == HIZ_SHAPE_MIN_MAX && !set->transform_layout && !set->live_count.count;
}

void hiz_objects_attach(const hiz_context *context, const hiz_object_set *set, bool as_general,
                        hiz_pass *pass)
{
    uint32_t *job = pass->job;
    job[OBJECTS_SHAPE] = set->shape;
    job[OBJECTS_FIRST_PART] = set->first_part / 4;
    job[OBJECTS_SECOND_PART] = set->second_part / 4;
    job[OBJECTS_SPRITE_SIZE] = hiz_float_word(fabsf(set->sprite_size));
    job[OBJECTS_COLUMN_STEP] = transform_layouts[set->transform_layout].column_step;
    job[OBJECTS_ROW_STEP] = transform_layouts[set->transform_layout].row_step;
    job[OBJECTS_HAS_FOURTH_ROW] = transform_layouts[set->transform_layout].rows == 4;
    job[OBJECTS_HAS_INDICES] = set->indices.count != 0;
    job[OBJECTS_TRANSFORM_COUNT] = set->transforms.count;
    job[OBJECTS_HAS_LIVE_COUNT] = set->live_count.count != 0;
    pass->arrays[OBJECTS_BOUNDS] = set->bounds;
    if (!as_general && hiz_objects_are_plain(set)) {
        pass->variant |= lies_in_pairs(set) ? OBJECTS_ARE_IN_PAIRS : 0;
        return;
    }

    /* Every block that the shader declares needs a buffer, read or not. */
    pass->variant |= OBJECTS_ARE_GENERAL;
    int live = OBJECTS_LIVE(context->gl.limits.storage_blocks);
    pass->arrays[live] = set->bounds;
    pass->arrays[OBJECTS_TRANSFORMS] = set->transforms.count ? set->transforms : set->bounds;
    pass->arrays[OBJECTS_INDICES] = set->indices.count ? set->indices : set->bounds;
    if (set->live_count.count)
        pass->arrays[live] = set->live_count;
}
