#include "tests/support/vulkan/descriptors.h"

#include "tests/support/vulkan/mirrors.h"

#include <string.h>

enum { MAX_POINTERS = 12, MAX_DESCRIPTORS = 128, MAX_DESCRIPTOR_BYTES = 512 };

/* Lists the fields that point to other descriptors. */
struct descriptor_type {
    struct {
        size_t offset;
        const descriptor_type *type;
    } pointers[MAX_POINTERS];
};

static const descriptor_type array_type = {0}, source_type = {0};

/* clang-format off */
#define TO(type, field) {offsetof(OWNER, field), &type##_type}
#define ARRAY(field) TO(array, field)
/* clang-format on */

#define OWNER hiz_index_list
static const descriptor_type index_list_type = {{ARRAY(indices), ARRAY(count)}};
#undef OWNER
#define OWNER hiz_clusters
static const descriptor_type clusters_type = {{ARRAY(ranges), ARRAY(bounds), ARRAY(cones)}};
#undef OWNER
#define OWNER hiz_meshes
static const descriptor_type meshes_type = {
    {ARRAY(level_ranges), ARRAY(level_errors), TO(clusters, clusters)}};
#undef OWNER
#define OWNER hiz_objects
const descriptor_type objects_type = {{ARRAY(bounds), ARRAY(transforms), ARRAY(transform_indices),
                                       ARRAY(live_count), ARRAY(mesh_indices), TO(meshes, meshes),
                                       TO(index_list, subset)}};
#undef OWNER
#define OWNER hiz_draw_list
static const descriptor_type draw_list_type = {{ARRAY(templates), ARRAY(commands), ARRAY(count)}};
#undef OWNER
#define OWNER hiz_batch_list
static const descriptor_type batch_list_type = {
    {ARRAY(templates), ARRAY(commands), ARRAY(instances), ARRAY(counts), ARRAY(groups),
     ARRAY(group_ranges), ARRAY(bases), ARRAY(instance_ranges)}};
#undef OWNER
#define OWNER hiz_pair_list
static const descriptor_type pair_list_type = {{ARRAY(pairs), ARRAY(count), ARRAY(workgroups)}};
#undef OWNER
#define OWNER hiz_outputs
static const descriptor_type outputs_type = {
    {ARRAY(results), ARRAY(mask), ARRAY(totals), TO(index_list, indices), TO(draw_list, draws),
     TO(batch_list, batches), TO(pair_list, pairs), ARRAY(levels), ARRAY(report)}};
#undef OWNER
#define OWNER hiz_rebuild_desc
const descriptor_type rebuild_type = {{TO(source, source)}};
#undef OWNER
#define OWNER hiz_query_desc
const descriptor_type query_type = {
    {TO(objects, objects), TO(outputs, outputs), ARRAY(test_count)}};
#undef OWNER
#define OWNER hiz_check_desc
const descriptor_type check_type = {{TO(objects, objects)}};
#undef OWNER
#define OWNER hiz_range_desc
const descriptor_type range_type = {{ARRAY(rectangles), ARRAY(ranges)}};
#undef OWNER
#define OWNER hiz_litmap_rebuild_desc
const descriptor_type litmap_rebuild_type = {{TO(source, source)}};
#undef OWNER
#define OWNER hiz_caster_desc
const descriptor_type caster_type = {
    {TO(objects, objects), TO(outputs, outputs), ARRAY(intervals)}};

typedef union {
    hiz_array array;
    hiz_depth_source source;
    char bytes[MAX_DESCRIPTOR_BYTES];
} descriptor;

static descriptor copies[MAX_DESCRIPTORS];
static size_t copy_count;

void forget_descriptors(void)
{
    copy_count = 0;
}

/* A descriptor from before Vulkan has no room for a mirror, so it is lengthened. */
static void mirror_names(VkCommandBuffer commands, const descriptor_type *type, descriptor *copy)
{
    uint32_t *size = &copy->array.struct_size;
    if (type == &array_type) {
        mirror_array(commands, &copy->array);
        if (copy->array.vulkan_buffer && *size % 4 == 0 && *size < sizeof copy->array)
            *size = sizeof copy->array;
    } else if (type == &source_type) {
        mirror_source(commands, &copy->source);
        if (copy->source.vulkan_view && *size % 4 == 0 && *size < sizeof copy->source)
            *size = sizeof copy->source;
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): the types form a tree. */
const void *mirror_descriptor(VkCommandBuffer commands, const descriptor_type *type,
                              const void *given)
{
    const uint32_t size = given ? *(const uint32_t *)given : 0;
    if (size < sizeof size || size > MAX_DESCRIPTOR_BYTES)
        return given;
    assert_true(copy_count < MAX_DESCRIPTORS);
    descriptor *copy = memset(&copies[copy_count++], 0, sizeof *copy);
    memcpy(copy, given, size);
    mirror_names(commands, type, copy);
    for (size_t i = 0; type->pointers[i].type; i++) {
        const size_t offset = type->pointers[i].offset;
        const void *pointer = NULL;
        if (offset + sizeof pointer > size)
            continue;
        memcpy(&pointer, copy->bytes + offset, sizeof pointer);
        pointer = mirror_descriptor(commands, type->pointers[i].type, pointer);
        memcpy(copy->bytes + offset, &pointer, sizeof pointer);
    }
    return copy;
}
