/* The descriptors' fields of more than one word, which a struct_size could cut in two. */
#ifndef HIZ_DESCRIPTOR_FIELDS_H
#define HIZ_DESCRIPTOR_FIELDS_H

#include "hiz.h"

#include <stddef.h>

/* NOLINTBEGIN(bugprone-sizeof-expression) */
#define HIZ_INSIDE(type, field)                                                                    \
    (((UINT64_C(1) << sizeof((type){0}.field) / 4) - 2) << offsetof(type, field) / 4)
/* NOLINTEND(bugprone-sizeof-expression) */

/* In the result, bit n is set if a size of n words ends inside a field of that descriptor. */
/* clang-format off */
#define HIZ_CUTS(descriptor) _Generic(*(descriptor), \
    hiz_context_desc: HIZ_INSIDE(hiz_context_desc, get_proc_address) | \
        HIZ_INSIDE(hiz_context_desc, log) | HIZ_INSIDE(hiz_context_desc, log_user) | \
        HIZ_INSIDE(hiz_context_desc, message), \
    hiz_capabilities: HIZ_INSIDE(hiz_capabilities, max_storage_block_bytes), \
    hiz_conventions: HIZ_INSIDE(hiz_conventions, depth_range) | \
        HIZ_INSIDE(hiz_conventions, encoding_range), \
    hiz_depth_source: HIZ_INSIDE(hiz_depth_source, memory) | \
        HIZ_INSIDE(hiz_depth_source, viewport) | HIZ_INSIDE(hiz_depth_source, vulkan_view), \
    hiz_pyramid_desc: HIZ_INSIDE(hiz_pyramid_desc, conventions), \
    hiz_pyramid_info: HIZ_INSIDE(hiz_pyramid_info, memory_bytes), \
    hiz_rebuild_desc: HIZ_INSIDE(hiz_rebuild_desc, source) | \
        HIZ_INSIDE(hiz_rebuild_desc, world_to_clip) | HIZ_INSIDE(hiz_rebuild_desc, origin) | \
        HIZ_INSIDE(hiz_rebuild_desc, world_to_clip_doubles), \
    hiz_level_desc: HIZ_INSIDE(hiz_level_desc, depths) | HIZ_INSIDE(hiz_level_desc, capacity), \
    hiz_array: HIZ_INSIDE(hiz_array, offset) | HIZ_INSIDE(hiz_array, memory) | \
        HIZ_INSIDE(hiz_array, vulkan_buffer) | HIZ_INSIDE(hiz_array, vulkan_size), \
    hiz_objects: HIZ_INSIDE(hiz_objects, bounds) | HIZ_INSIDE(hiz_objects, transforms) | \
        HIZ_INSIDE(hiz_objects, transform_indices) | HIZ_INSIDE(hiz_objects, live_count) | \
        HIZ_INSIDE(hiz_objects, mesh_indices) | HIZ_INSIDE(hiz_objects, meshes) | \
        HIZ_INSIDE(hiz_objects, lod) | HIZ_INSIDE(hiz_objects, subset), \
    hiz_meshes: HIZ_INSIDE(hiz_meshes, level_ranges) | HIZ_INSIDE(hiz_meshes, level_errors) | \
        HIZ_INSIDE(hiz_meshes, clusters), \
    hiz_clusters: HIZ_INSIDE(hiz_clusters, ranges) | HIZ_INSIDE(hiz_clusters, bounds) | \
        HIZ_INSIDE(hiz_clusters, cones), \
    hiz_lod: HIZ_INSIDE(hiz_lod, eye), \
    hiz_batch_list: HIZ_INSIDE(hiz_batch_list, templates) | HIZ_INSIDE(hiz_batch_list, commands) | \
        HIZ_INSIDE(hiz_batch_list, instances) | HIZ_INSIDE(hiz_batch_list, counts) | \
        HIZ_INSIDE(hiz_batch_list, groups) | HIZ_INSIDE(hiz_batch_list, group_ranges) | \
        HIZ_INSIDE(hiz_batch_list, bases) | HIZ_INSIDE(hiz_batch_list, instance_ranges), \
    hiz_pair_list: HIZ_INSIDE(hiz_pair_list, pairs) | HIZ_INSIDE(hiz_pair_list, count) | \
        HIZ_INSIDE(hiz_pair_list, workgroups), \
    hiz_index_list: HIZ_INSIDE(hiz_index_list, indices) | HIZ_INSIDE(hiz_index_list, count), \
    hiz_draw_list: HIZ_INSIDE(hiz_draw_list, templates) | HIZ_INSIDE(hiz_draw_list, commands) | \
        HIZ_INSIDE(hiz_draw_list, count), \
    hiz_outputs: HIZ_INSIDE(hiz_outputs, tag) | HIZ_INSIDE(hiz_outputs, results) | \
        HIZ_INSIDE(hiz_outputs, mask) | HIZ_INSIDE(hiz_outputs, totals) | \
        HIZ_INSIDE(hiz_outputs, indices) | HIZ_INSIDE(hiz_outputs, draws) | \
        HIZ_INSIDE(hiz_outputs, readback) | \
        HIZ_INSIDE(hiz_outputs, batches) | HIZ_INSIDE(hiz_outputs, pairs) | \
        HIZ_INSIDE(hiz_outputs, levels) | HIZ_INSIDE(hiz_outputs, report), \
    hiz_query_desc: HIZ_INSIDE(hiz_query_desc, objects) | \
        HIZ_INSIDE(hiz_query_desc, hierarchy) | HIZ_INSIDE(hiz_query_desc, outputs) | \
        HIZ_INSIDE(hiz_query_desc, history) | HIZ_INSIDE(hiz_query_desc, frustum_matrix) | \
        HIZ_INSIDE(hiz_query_desc, frustum_origin) | HIZ_INSIDE(hiz_query_desc, test_count) | \
        HIZ_INSIDE(hiz_query_desc, polygon_offset), \
    hiz_check_desc: HIZ_INSIDE(hiz_check_desc, objects), \
    hiz_range_desc: HIZ_INSIDE(hiz_range_desc, rectangles) | HIZ_INSIDE(hiz_range_desc, ranges), \
    hiz_ticket: HIZ_INSIDE(hiz_ticket, tag) | HIZ_INSIDE(hiz_ticket, results) | \
        HIZ_INSIDE(hiz_ticket, indices), \
    hiz_litmap_desc: HIZ_INSIDE(hiz_litmap_desc, camera) | HIZ_INSIDE(hiz_litmap_desc, light), \
    hiz_litmap_rebuild_desc: HIZ_INSIDE(hiz_litmap_rebuild_desc, source) | \
        HIZ_INSIDE(hiz_litmap_rebuild_desc, camera_matrix) | \
        HIZ_INSIDE(hiz_litmap_rebuild_desc, light_matrix) | \
        HIZ_INSIDE(hiz_litmap_rebuild_desc, origin), \
    hiz_caster_desc: HIZ_INSIDE(hiz_caster_desc, objects) | \
        HIZ_INSIDE(hiz_caster_desc, outputs) | HIZ_INSIDE(hiz_caster_desc, intervals) | \
        HIZ_INSIDE(hiz_caster_desc, light_depth))
/* clang-format on */

#endif
