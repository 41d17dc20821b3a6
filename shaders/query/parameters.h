/* The parameters of the kernels in this folder, and the bits that make up each one's VARIANT. */
#ifndef HIZ_SHADERS_QUERY_PARAMETERS_H
#define HIZ_SHADERS_QUERY_PARAMETERS_H

#include "shaders/output/parameters.h"
#include "shaders/pyramid/uniforms.h"

/* objects.glsl. Its variant's bits follow those of the list. */
HIZ_STRUCT(hiz_objects_parameters)
{
    uint first_part, second_part; /* in words, within an element of the bounds */
    float sprite_size;            /* 0 if each sprite has its own */
    uint transform_count;
    uint bounds_count;
    uint placements, item_instances; /* for clusters: as in hiz_workspace_parameters */
    uint unused_0;
    vec3 origin; /* that has been taken off the transforms */
    uint unused_1;
};
#define OBJECTS_BOUNDS_BINDING 1
#define OBJECTS_TRANSFORMS_BINDING 2
#define OBJECTS_INDICES_BINDING 3
#define OBJECTS_WORKSPACE_BINDING OBJECTS_INDICES_BINDING /* for clusters */
/* For a live count or a selection. With only four storage blocks, there can then be no indices. */
#define OBJECTS_LIVE_BINDING(storage_blocks) ((storage_blocks) > 4 ? 4 : OBJECTS_INDICES_BINDING)
#define OBJECTS_SHAPE(shape) (((shape)-1) << 2) /* HIZ_SHAPE_* */
#define OBJECTS_SHAPE_MASK OBJECTS_SHAPE(4)
#define OBJECTS_LAYOUT(layout) ((layout) << 4) /* HIZ_TRANSFORM_*, or 0 without transforms */
#define OBJECTS_LAYOUT_MASK OBJECTS_LAYOUT(7)
#define OBJECTS_HAVE_INDICES (1 << 7)
#define OBJECTS_HAVE_LIVE_COUNT (1 << 8)
/* Aligned data is read in whole vectors, which takes far fewer instructions. For the bounds, the
 * second part must follow the first at once, or after a gap of one word. */
#define BOUNDS_ARE_VEC2 (1 << 9)
#define BOUNDS_ARE_VEC4 (1 << 10)
#define BOUNDS_HAVE_GAP (1 << 11)
#define TRANSFORMS_ARE_VEC4 (1 << 12)
#define OBJECTS_ARE_SELECTED (1 << 19) /* by select.comp, which also applies the live count */
#define OBJECTS_HAVE_MESHES (1 << 20)
#define OBJECTS_ARE_CLUSTERS (1 << 21) /* the items that expand.comp has made */
#define TRANSFORMS_ARE_RELATIVE (1 << 22)

/* history.glsl. This describes the last replay. */
HIZ_STRUCT(hiz_last_replay_parameters)
{
    uint serial;
    uint count; /* of its objects; 0 once a query has followed it */
    hiz_bool is_per_view;
    uint unused;
};
/* A history is an array of pages: a header, and then a word for each object. */
#define HISTORY_PAGE_OBJECTS 1024u
#define HISTORY_HEADER_WORDS 32u /* a cache line, of which one word is used */

/* bvh.glsl. A node is six floats of bounds and, in a leaf, the object's index. */
HIZ_STRUCT(hiz_bvh_parameters)
{
    uint queue_base;         /* the value from which this traversal counts the queue's entries */
    hiz_bool queues_outside; /* also queue the branches that are outside the frustum */
    hiz_bool counts_tests;
    uint preset_count; /* how many results to preset to "occluded" */
    uint test_spacing; /* from one workgroup that tests branches to the next */
    uint unused_0, unused_1, unused_2;
};
#define BVH_LOG2_FAN_OUT 5
/* Only the GPU knows how long the queue is. This many workgroups loop over it, which is quicker
 * than an indirect dispatch. */
#define BVH_LEAF_WORKGROUPS 1024
#define BVH_NODE_INDEX_WORD 6
#define BVH_QUEUE_BINDING 2
#define BVH_TEST_COUNT_BINDING 3

/* For every kernel that tests objects, and cones.comp. */
HIZ_STRUCT(hiz_query_parameters)
{
    hiz_dispatch_parameters dispatch;
    hiz_objects_parameters objects;
    hiz_last_replay_parameters last_replay;
    hiz_store_parameters store;
    hiz_list_parameters list;
    uint log2_run; /* for interleaved_item() */
    uint view;
    float padding, min_size, margin;
    float offset_factor, offset_units; /* of polygon offset toward the eye; never negative */
    float parallax; /* for late results: pixels of padding for each unit of nearness */
    hiz_bvh_parameters bvh;
    hiz_origin_uniforms frustum_origin;
    hiz_view_uniforms frustum;
};
/* Few, since a workgroup holds its place until its slowest thread ends. */
#define QUERY_THREADS 128
/* Short runs share the work out best, but small objects are read faster in long ones. */
#define QUERY_LOG2_SHORT_RUN 2
#define QUERY_LOG2_LONG_RUN 5
#define QUERY_HISTORY_BINDING 5
#define QUERY_IS_NBUFFER (1 << 13)
#define QUERY_IS_ENCODED (1 << 14)
#define QUERY_HAS_OPTIONS (1 << 15) /* padding, min_size, a margin, or any view but 0 */
#define QUERY_HAS_OFFSET (1 << 16)
#define QUERY_HAS_FRUSTUM (1 << 17)
#define QUERY_HAS_HISTORY (1 << 18)
#define QUERY_IS_LATE (1 << 23)
#define QUERY_DESCENDS (1 << 24) /* from TIGHT up */
#define QUERY_PRECISION_SHIFT 25
#define QUERY_PRECISION(precision)                                                                 \
    ((precision) << QUERY_PRECISION_SHIFT | ((precision) >= 3 ? QUERY_DESCENDS : 0))

/* For replay.comp and history.comp. */
HIZ_STRUCT(hiz_history_parameters)
{
    hiz_dispatch_parameters dispatch;
    hiz_last_replay_parameters last_replay;
    hiz_store_parameters store;
    hiz_list_parameters list;
};
#define HISTORY_PAGES_BINDING 1
#define HISTORY_FOLLOWS_REPLAY 1

#endif
