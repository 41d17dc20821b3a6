/* The parameters of the kernels that select, expand and batch instances, and their variants' bits.
 */
#ifndef HIZ_SHADERS_QUERY_INSTANCING_H
#define HIZ_SHADERS_QUERY_INSTANCING_H

#include "shaders/query/parameters.h"

/* The workspace is one buffer of words, so that a kernel reaches all of it through one storage
 * block. It starts with the report and these counters. */
#define WORKSPACE_BINDING 0
#define WORKSPACE_ITEM_COUNT 8
#define WORKSPACE_WORKGROUPS 9 /* x, y and z, for a thread for each item */
#define WORKSPACE_PAIR_COUNT 12
#define WORKSPACE_FINISHED 13 /* workgroups of commands.comp */
#define WORKSPACE_HEADER_WORDS 32

/* The word at which each of its arrays starts. An item is what goes into a batch: a cluster of a
 * visible instance, or else an instance. */
HIZ_STRUCT(hiz_workspace_parameters)
{
    uint group_sizes, batch_sizes, subset_bits; /* these and the header start as zeros */
    uint batch_bases;
    uint meshes; /* for each object: its mesh or 0, BAD_MESH, or HIZ_FREE_SLOT if untested */
    uint levels; /* for each instance; the same array as `meshes` if those have no levels */
    uint placements;
    uint item_instances;
    uint ranks; /* for each item: 1 + its place in its batch, or 0; before that, a packed result */
    uint mesh_count, level_count, cluster_count;
};
#define BAD_MESH 0xfffffffeu

/* The words of an instance's placement. The offsets are added to the index of one of its items. */
#define PLACEMENT_CLUSTER_OFFSET 0u
#define PLACEMENT_TRANSFORM 1u
#define PLACEMENT_HISTORY_OFFSET 2u
#define PLACEMENT_WORDS 3u

/* cluster_history.glsl. Its first array has four words for each instance, and its second has a
 * header and then two bits for each item. */
#define CLUSTER_ENTRIES_BINDING 4
#define CLUSTER_BITS_BINDING 5
#define CLUSTER_BITS_HEADER_WORDS 4u

/* For subset.comp and select.comp. */
HIZ_STRUCT(hiz_select_parameters)
{
    hiz_dispatch_parameters dispatch;
    hiz_workspace_parameters workspace;
    uint object_count, transform_count;
    uint subset_base;
    hiz_bool has_subset;
    uint words_to_zero; /* from the start of the workspace */
    uint unused_0, unused_1, unused_2;
};
#define SUBSET_INDICES_BINDING 1
#define SUBSET_COUNT_BINDING 2
#define SELECT_MESHES_BINDING 1
#define SELECT_LIVE_BINDING 2

HIZ_STRUCT(hiz_levels_parameters)
{
    hiz_dispatch_parameters dispatch;
    hiz_workspace_parameters workspace;
    hiz_objects_parameters objects;
    vec3 eye;
    float draw_distance;      /* 0 for none */
    float error_per_distance; /* the most that is allowed */
    hiz_bool is_orthographic;
    uvec2 unused;
};
#define LEVELS_RANGES_BINDING 4
#define LEVELS_ERRORS_BINDING 5
#define LEVELS_HAVE_CHAINS 1
#define LEVELS_HAVE_CAMERA 2

HIZ_STRUCT(hiz_expand_parameters)
{
    hiz_dispatch_parameters dispatch;
    hiz_workspace_parameters workspace;
    hiz_last_replay_parameters last_replay;
    uint capacity;
    uint busy_workgroups; /* a few items are spread over up to so many */
    uvec2 unused;
};
#define EXPAND_RESULTS_BINDING 1
#define EXPAND_RANGES_BINDING 2

/* For the kernels from count.comp on, which make the outputs. */
HIZ_STRUCT(hiz_batch_parameters)
{
    hiz_dispatch_parameters dispatch;
    hiz_workspace_parameters workspace;
    hiz_last_replay_parameters last_replay;
    uint capacity, command_words;
    uint template_count, group_count;
    uint pair_capacity, pairs_per_workgroup;
    uint count_words; /* of the pairs' count; 0 without pairs */
    hiz_bool has_workgroups;
    hiz_bool has_report;
    uint unused_0, unused_1, unused_2;
};
#define ITEMS_RESULTS_BINDING 1
#define SCATTER_INSTANCES_BINDING 2
#define SCATTER_PAIRS_BINDING 3
#define COMMANDS_TEMPLATES_BINDING 1
#define COMMANDS_BINDING 2
#define COMMANDS_BASES_BINDING 3 /* or the instance ranges */
#define COMMANDS_COUNTS_BINDING 4
#define COMMANDS_GROUPS_BINDING 5
#define COMMANDS_GROUP_RANGES_BINDING 6
#define COMMANDS_HAVE_BASES 1
#define COMMANDS_HAVE_RANGES 2
#define COMMANDS_ARE_COMPACTED 4
#define COMMANDS_HAVE_GROUPS 8

/* For expand.comp, count.comp and scatter.comp. */
#define ITEMS_ARE_CLUSTERS OBJECTS_ARE_CLUSTERS
#define ITEMS_HAVE_BATCHES 1
#define ITEMS_HAVE_PAIRS 2
#define ITEMS_HAVE_HISTORY 4 /* of clusters */
#define ITEMS_ARE_REPLAYED 8

#endif
