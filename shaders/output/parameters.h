/* The parameters of the kernels in this folder, and the bits that make up each one's VARIANT. */
#ifndef HIZ_SHADERS_OUTPUT_PARAMETERS_H
#define HIZ_SHADERS_OUTPUT_PARAMETERS_H

#include "shaders/core/parameters.h"

/* A packed result is the word in which kernels hand an object's answer on. Its upper half is the
 * reason, and its lower half has a bit for each view that sees the object. */
#define PACKED_REASON_SHIFT 16
#define PACKED_VIEWS 0xffffu

/* store.glsl. The word that is stored is min(packed result >> shift & mask, most). */
HIZ_STRUCT(hiz_store_parameters)
{
    uint shift, mask, most;
    hiz_bool merges; /* with the packed result of an earlier view */
};
#define STORE_BINDING 0

/* tile.glsl */
#define TILE_RESULTS_PER_THREAD 4
#define TILE_BINDING 1

/* counters.glsl: the binding, and the words of the buffer. */
#define COUNTERS_BINDING 0
#define COUNTER_FINISHED 0 /* workgroups */
#define COUNTER_REASONS 1
#define COUNTER_REASON_COUNT 6
#define COUNTER_CURSOR 1024 /* far off, since atomics on one cache line wait for each other */
#define COUNTER_TILES 1025  /* for each tile, the visible objects before it */

/* compaction.glsl */
HIZ_STRUCT(hiz_list_parameters)
{
    uint workgroup_count; /* over all chunks */
    uint capacity;
    uint base; /* added to every index */
    uint command_words;
    /* If the cursor has room, its bits from here up count the workgroups. Otherwise this is 0. */
    uint arrivals_shift;
    uint count_words;
    uvec2 unused;
};
#define LIST_HAS_COMMANDS 1
#define LIST_IS_DIRECT 2 /* the kernel that decides on the objects lists them itself */
/* A direct list's arrays come after those of the objects. */
#define LIST_COUNT_BINDING 2
#define LIST_ITEMS_BINDING 3
#define LIST_TEMPLATES_BINDING 4
#define DIRECT_COUNT_BINDING 6
#define DIRECT_ITEMS_BINDING 7
#define DIRECT_TEMPLATES_BINDING 8

HIZ_STRUCT(hiz_compact_parameters)
{
    hiz_dispatch_parameters dispatch;
    hiz_list_parameters list;
    hiz_bool is_ordered;
    hiz_bool drops_overflow; /* zeroes the packed results of the objects that do not fit */
    uvec2 unused;
};

HIZ_STRUCT(hiz_totals_parameters)
{
    hiz_dispatch_parameters dispatch;
    uint workgroup_count; /* over all chunks */
    hiz_bool has_totals;
    hiz_bool is_ordered;
    uint unused;
};

HIZ_STRUCT(hiz_results_parameters)
{
    hiz_dispatch_parameters dispatch;
    hiz_store_parameters store;
};

HIZ_STRUCT(hiz_mask_parameters)
{
    hiz_dispatch_parameters dispatch;
};

HIZ_STRUCT(hiz_draw_slots_parameters)
{
    hiz_dispatch_parameters dispatch;
    uint command_words;
    uint unused_0, unused_1, unused_2;
};

#endif
