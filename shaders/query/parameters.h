/* The parameters of the kernels in this folder, and the bits that make up each one's VARIANT. */
#ifndef HIZ_SHADERS_QUERY_PARAMETERS_H
#define HIZ_SHADERS_QUERY_PARAMETERS_H

#include "shaders/output/parameters.h"
#include "shaders/pyramid/uniforms.h"

/* objects.glsl. Offsets and steps are in words. */
HIZ_STRUCT(hiz_objects_parameters)
{
    uint shape;
    uint first_part, second_part; /* within an element of the bounds */
    float sprite_size;            /* 0 if each sprite has its own */
    uint column_step, row_step;   /* within a transform; 0 if there are none */
    hiz_bool has_fourth_row;
    hiz_bool has_indices;
    uint transform_count;
    hiz_bool has_live_count;
    uvec2 unused;
};
#define OBJECTS_BOUNDS_BINDING 1
#define OBJECTS_TRANSFORMS_BINDING 2
#define OBJECTS_INDICES_BINDING 3
/* With only four storage blocks, a query has indices or a live count but not both. */
#define OBJECTS_LIVE_BINDING(storage_blocks) ((storage_blocks) > 4 ? 4 : OBJECTS_INDICES_BINDING)
#define OBJECTS_ARE_GENERAL 1 /* anything but plain min/max boxes in a single view */
#define OBJECTS_ARE_IN_BVH 2
#define OBJECTS_ARE_IN_PAIRS 4 /* plain, with all six floats side by side and aligned to two */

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
#define BVH_NODE_INDEX_WORD 6
#define BVH_QUEUE_BINDING 2
#define BVH_TEST_COUNT_BINDING 3

/* For every kernel that tests objects. */
HIZ_STRUCT(hiz_query_parameters)
{
    hiz_dispatch_parameters dispatch;
    hiz_objects_parameters objects;
    uint view;
    float padding, min_size, margin;
    float offset_factor, offset_units; /* of polygon offset toward the eye; never negative */
    uint log2_run;                     /* for interleave.glsl */
    hiz_bool has_frustum;
    hiz_origin_uniforms frustum_origin;
    hiz_view_uniforms frustum;
    hiz_store_parameters store;
    hiz_list_parameters list; /* for append.comp, in place of `store` */
    hiz_bvh_parameters bvh;
};
/* Few, since a workgroup holds its place until its slowest thread ends. */
#define QUERY_THREADS 128
#define QUERY_IS_NBUFFER 8
#define QUERY_PRECISION_SHIFT 8
#define QUERY_PRECISION_MASK (7 << QUERY_PRECISION_SHIFT)
#define QUERY_IS_ENCODED 128

#define TIGHT_THREADS 128
#define TIGHT_WORKGROUP_OBJECTS 1536
#define TIGHT_BUSY_WORKGROUPS 512u /* enough to occupy a large GPU */
#define TIGHT_LOG2_LONG_RUN 5      /* lets a subgroup read neighbouring objects */
#define TIGHT_LOG2_LEAF_RUN 2      /* spreads a branch's leaves over several workgroups */

HIZ_STRUCT(hiz_history_parameters)
{
    hiz_dispatch_parameters dispatch;
    hiz_bool is_replay;
    hiz_bool has_live_count;
    /* These describe the last replay. */
    uint serial;
    uint replayed_count;
    hiz_bool is_per_view;
    uint unused_0, unused_1, unused_2;
};

#endif
