/* Lays the town's tables out as a host would. */
#include "tests/support/town/town.h"

/* Bytes that lie between fields read as huge floats and as indices past every table. */
enum { FILLER = 0x7E, LEAD_BYTES = 20, VECTOR_BYTES = 12 };

hiz_array *upload_table(const town *t, const void *elements, uint32_t count, uint32_t bytes)
{
    const bool in_structs = t->options.in_structs;
    const size_t offset = in_structs ? LEAD_BYTES : 0, stride = in_structs ? bytes + 12 : bytes;
    /* The copy ends with its last element, so that a read past that is out of bounds. */
    const size_t size = offset + (count ? count - 1 : 0) * stride + bytes;
    char *copy = memset(scratch(size, 1), FILLER, size);
    for (size_t i = 0; i < count; i++)
        memcpy(copy + offset + i * stride, (const char *)elements + i * bytes, bytes);

    hiz_array *array = scratch(1, sizeof *array);
    *array = *HIZ_DESC(hiz_array, .offset = offset, .stride = in_structs ? stride : 0);
    if (t->options.in_memory)
        array->memory = copy;
    else
        array->buffer = make_buffer(copy, size);
    return array;
}

hiz_index_list *make_subset(const uint32_t *indices, uint32_t count)
{
    hiz_array *arrays = scratch(2, sizeof *arrays);
    arrays[0] = *HIZ_DESC(hiz_array, .buffer = make_buffer(indices, count * sizeof *indices));
    arrays[1] = *HIZ_DESC(hiz_array, .buffer = make_buffer(&count, sizeof count));
    hiz_index_list *subset = scratch(1, sizeof *subset);
    *subset =
        *HIZ_DESC(hiz_index_list, .indices = &arrays[0], .count = &arrays[1], .capacity = count);
    return subset;
}

void write_shape(box bounds, uint32_t shape, float floats[6])
{
    memcpy(floats, &bounds, sizeof bounds);
    if (shape <= HIZ_SHAPE_MIN_MAX)
        return;
    for (int axis = 0; axis < 3; axis++) {
        floats[axis] = (bounds.min[axis] + bounds.max[axis]) / 2;
        floats[3 + axis] = (bounds.max[axis] - bounds.min[axis]) / 2;
    }
    if (shape >= HIZ_SHAPE_SPHERE)
        floats[3] = hypotf(floats[3], hypotf(floats[4], floats[5]));
}

/* In a struct, the second part comes first, and a word lies between the two. */
static const hiz_array *upload_bounds(const town *t, const box *boxes, uint32_t count,
                                      uint32_t shape, int32_t *second_offset)
{
    const bool in_structs = t->options.in_structs;
    const uint32_t second_bytes = shape >= HIZ_SHAPE_SPHERE ? 4 : VECTOR_BYTES;
    const uint32_t first_at = in_structs ? second_bytes + 4 : 0;
    const uint32_t second_at = in_structs ? 0 : VECTOR_BYTES;
    const size_t bytes = VECTOR_BYTES + second_bytes + (in_structs ? 4 : 0);
    char *elements = memset(scratch(count, bytes), FILLER, count * bytes);
    for (size_t i = 0; i < count; i++) {
        float floats[6];
        write_shape(boxes[i], shape, floats);
        memcpy(elements + i * bytes + first_at, floats, VECTOR_BYTES);
        memcpy(elements + i * bytes + second_at, floats + 3, second_bytes);
    }
    hiz_array *array = upload_table(t, elements, count, bytes);
    array->offset += first_at;
    *second_offset = -(int32_t)first_at;
    return array;
}

/* Returns the number of floats. */
static uint32_t write_transform(const matrix *transform, uint32_t layout, float *floats)
{
    const uint32_t rows = layout <= HIZ_TRANSFORM_4X4_ROW_MAJOR ? 4 : 3;
    const bool by_rows =
        layout == HIZ_TRANSFORM_4X4_ROW_MAJOR || layout == HIZ_TRANSFORM_3X4_ROW_MAJOR;
    for (uint32_t row = 0; row < rows; row++)
        for (uint32_t column = 0; column < 4; column++)
            floats[by_rows ? 4 * row + column : rows * column + row] =
                transform->m[4 * column + row];
    return 4 * rows;
}

static const hiz_array *field_of(const hiz_array *structs, size_t offset)
{
    hiz_array *field = scratch(1, sizeof *field);
    *field = *structs;
    field->offset += offset;
    return field;
}

static void upload_instances(town *t)
{
    typedef struct {
        uint32_t mesh, transform_index;
        float transform[16];
    } instance;
    const town_options *o = &t->options;
    instance *instances =
        memset(scratch(o->count, sizeof(instance)), FILLER, o->count * sizeof(instance));
    float *packed = scratch(o->count, sizeof(matrix));
    uint32_t floats = 0;
    for (size_t i = 0; i < o->count; i++) {
        instances[i].mesh = t->mesh_indices[i];
        instances[i].transform_index = t->transform_indices[i];
        floats = write_transform(&t->transforms[i], o->layout, instances[i].transform);
        memcpy(packed + i * floats, instances[i].transform, floats * sizeof(float));
    }

    hiz_objects *objects = &t->objects;
    if (o->in_structs) {
        const hiz_array *structs = upload_table(t, instances, o->count, sizeof(instance));
        objects->mesh_indices = structs;
        objects->transform_indices = field_of(structs, offsetof(instance, transform_index));
        objects->transforms = field_of(structs, offsetof(instance, transform));
    } else {
        objects->mesh_indices = upload_table(t, t->mesh_indices, o->count, sizeof(uint32_t));
        objects->transform_indices =
            upload_table(t, t->transform_indices, o->count, sizeof(uint32_t));
        objects->transforms = upload_table(t, packed, o->count, floats * sizeof(float));
    }
    if (!o->is_indexed)
        objects->transform_indices = NULL;
    if (o->is_untransformed)
        objects->transforms = NULL;
}

void upload_town(town *t)
{
    upload_instances(t);
    hiz_meshes *meshes = &t->meshes;
    t->objects.bounds =
        upload_bounds(t, t->mesh_boxes, meshes->count, t->objects.shape, &t->objects.second_offset);
    t->objects.live_count = t->live_count ? upload_table(t, t->live_count, 1, 4) : NULL;
    if (t->options.has_levels) {
        meshes->level_ranges = upload_table(t, t->level_ranges, meshes->count, sizeof(range));
        meshes->level_errors = upload_table(t, t->level_errors, meshes->level_count, sizeof(float));
    }
    if (!t->options.has_clusters)
        return;
    hiz_clusters *clusters = &t->clusters;
    const uint32_t ranges = t->options.has_levels ? meshes->level_count : meshes->count;
    clusters->ranges = upload_table(t, t->cluster_ranges, ranges, sizeof(range));
    clusters->bounds = upload_bounds(t, t->cluster_boxes, clusters->count, clusters->shape,
                                     &clusters->second_offset);
    clusters->cones = t->cones ? upload_table(t, t->cones, clusters->count, sizeof(cone)) : NULL;
}
