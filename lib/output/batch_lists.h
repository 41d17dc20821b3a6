/* A validated hiz_batch_list and hiz_pair_list. */
#ifndef HIZ_BATCH_LISTS_H
#define HIZ_BATCH_LISTS_H

#include "lib/core/arrays.h"

/* What the sizes of a query's outputs follow from. */
typedef struct {
    uint32_t objects;
    uint32_t templates; /* of batches */
    uint32_t items;     /* the most that batches or pairs can get */
    bool has_meshes, has_clusters;
} hiz_output_sizes;

/* In both, the views that were not given are all zero. */
typedef struct {
    bool is_wanted;
    hiz_buffer_view templates, groups, group_ranges, instance_ranges;
    hiz_buffer_view commands, instances, counts, bases;
} hiz_batches;

typedef struct {
    bool is_wanted;
    hiz_buffer_view pairs, count, workgroups;
    uint32_t pairs_per_workgroup;
} hiz_pairs;

/* The count of a list with these HIZ_LIST_* flags. */
static inline hiz_buffer_view hiz_list_count(uint32_t flags)
{
    return hiz_table(1, (flags & HIZ_LIST_ONE_WORD_COUNT ? 1 : 2) * HIZ_WORD);
}

hiz_status hiz_check_command_bytes(hiz_context *context, const char *name, uint32_t bytes);

hiz_status hiz_batches_read(hiz_context *context, const hiz_batch_list *given,
                            const hiz_output_sizes *sizes, hiz_batches *batches);
hiz_status hiz_pairs_read(hiz_context *context, const hiz_pair_list *given,
                          const hiz_output_sizes *sizes, const hiz_batches *batches,
                          hiz_pairs *pairs);

bool hiz_batch_inputs_overlap(const hiz_batches *batches, const hiz_buffer_view *view);
hiz_status hiz_batches_upload(hiz_context *context, hiz_batches *batches);

#endif
