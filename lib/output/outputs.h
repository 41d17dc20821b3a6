/* A validated hiz_outputs. */
#ifndef HIZ_OUTPUTS_H
#define HIZ_OUTPUTS_H

#include "lib/output/batch_lists.h"

typedef struct {
    hiz_buffer_view items, count, templates; /* draws that are not compacted have no count */
    uint32_t base;
    bool is_wanted, is_ordered;
} hiz_list;

/* Usually a test writes packed results to scratch, and other passes make the outputs from those. If
 * the host wants only one output, the test may be able to write that directly. */
enum { HIZ_DIRECT_NONE = 0, HIZ_DIRECT_RESULTS = 1, HIZ_DIRECT_LIST = 2 };

typedef struct {
    uint32_t count, format;
    uint64_t tag;
    hiz_buffer_view results, mask, totals; /* with no buffer if not wanted */
    hiz_list indices, draws;
    hiz_readback *readback;
    hiz_batches batches;
    hiz_pairs pairs;
    hiz_buffer_view levels, report; /* all zero if not wanted */

    hiz_buffer_view ticket_results; /* in the read-back's slot */
    uint32_t views;                 /* a bit for each that is asked about */
    /* For a replay: what does not fit a list is taken out of the packed results and all outputs. */
    bool drops_overflow;
    uint32_t direct;        /* HIZ_DIRECT_* */
    hiz_buffer_view packed; /* where the test writes; with HIZ_DIRECT_RESULTS, the results */
} hiz_output_set;

hiz_status hiz_outputs_read(hiz_context *context, const hiz_outputs *given,
                            const hiz_output_sizes *sizes, hiz_output_set *set);

static inline bool hiz_outputs_have_items(const hiz_output_set *set)
{
    return set->batches.is_wanted || set->pairs.is_wanted;
}

typedef struct {
    const char *name;
    const hiz_buffer_view *view;
} hiz_named_array;

/* Enumerates the host's arrays, whether they are wanted or not. Those from the first number on must
 * not overlap any input. */
enum { HIZ_OBJECT_OUTPUT_ARRAYS = 7, HIZ_OUTPUT_ARRAYS = 16 };
hiz_named_array hiz_output_array(const hiz_output_set *set, int index);

/* Requires that another output of the call overlaps none of these. */
hiz_status hiz_outputs_check_apart(hiz_context *context, const hiz_output_set *set,
                                   const char *name, const hiz_buffer_view *view);

#endif
