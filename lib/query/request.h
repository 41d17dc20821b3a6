/* A validated hiz_query_desc. */
#ifndef HIZ_REQUEST_H
#define HIZ_REQUEST_H

#include "lib/output/outputs.h"
#include "lib/query/objects.h"

typedef struct {
    hiz_query_desc desc;
    hiz_object_set objects; /* of a hierarchy: its leaves */
    hiz_output_set outputs;
    hiz_buffer_view test_count;
} hiz_query;

hiz_status hiz_read_outputs_for(hiz_context *context, const hiz_object_set *objects,
                                const hiz_outputs *given, hiz_output_set *outputs);
hiz_status hiz_query_read(hiz_context *context, const hiz_query_desc *given, hiz_query *query);

/* Whether a kernel has enough storage blocks for the objects, a history and a list together. */
static inline bool hiz_can_fuse(const hiz_context *context)
{
    return context->gpu->limits.storage_blocks >= HIZ_MAX_ARRAYS;
}

/* The HIZ_DIRECT_* ways that are open to a kernel with one object for each thread. */
uint32_t hiz_direct_ways(const hiz_context *context, const hiz_query *query);

hiz_status hiz_check_margin(hiz_context *context, float margin);
/* Resolves the default, and requires views that exist. */
hiz_status hiz_read_view_mask(hiz_context *context, uint32_t view_count, uint32_t *view_mask);

static inline bool hiz_is_one_view(uint32_t view_mask)
{
    return (view_mask & (view_mask - 1)) == 0;
}

static inline bool hiz_is_first_view(uint32_t view_mask, uint32_t view)
{
    return (view_mask & ((1U << view) - 1)) == 0;
}

#endif
