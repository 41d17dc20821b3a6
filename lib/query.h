/* A validated hiz_query_desc, and what the handles that it names do with it. */
#ifndef HIZ_QUERY_H
#define HIZ_QUERY_H

#include "lib/objects.h"
#include "lib/outputs.h"

typedef struct {
    hiz_query_desc desc;
    hiz_object_set objects; /* of a hierarchy: its leaves */
    hiz_output_set outputs;
    hiz_span test_count;
} hiz_query;

hiz_status hiz_query_read(hiz_context *context, const hiz_query_desc *given, hiz_query *query);

/* The passes of a query that is validated and prepared. */
hiz_status hiz_query_run(hiz_pyramid *pyramid, const hiz_query *query);

hiz_status hiz_check_margin(hiz_context *context, float margin);

/* Resolves the default, and requires views that exist. */
hiz_status hiz_read_view_mask(hiz_context *context, uint32_t view_count, uint32_t *view_mask);

static inline void hiz_set_precision(hiz_pass *pass, uint32_t precision)
{
    pass->variant &= ~QUERY_PRECISION_MASK;
    pass->variant |= precision << QUERY_PRECISION_SHIFT;
}

/* ---- hierarchy.c ---- */

hiz_status hiz_hierarchy_leaves(hiz_context *context, const hiz_hierarchy *hierarchy,
                                hiz_object_set *leaves);
/* Runs a query's pass for one view, over the leaves whose root and branch may be visible. */
hiz_status hiz_hierarchy_walk(const hiz_query *query, hiz_pass *pass, uint32_t view, bool is_first);

/* ---- history.c ---- */

hiz_status hiz_history_prepare(hiz_context *context, hiz_history *history, uint32_t count);
/* Remembers the verdicts, and takes out of them what the replay handed out. */
hiz_status hiz_history_update(hiz_history *history, const hiz_query *query);

#endif
