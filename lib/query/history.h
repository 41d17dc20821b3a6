/* Two-phase culling. history.comp explains what is kept for each object. */
#ifndef HIZ_HISTORY_H
#define HIZ_HISTORY_H

#include "lib/query/request.h"

hiz_status hiz_history_prepare(hiz_context *context, hiz_history *history, uint32_t count);
/* Appends the pass that remembers a query's results, and takes from them what the replay gave. */
hiz_status hiz_history_append_update(const hiz_query *query);
/* Call this once that pass is submitted. */
void hiz_history_end_frame(const hiz_query *query);

#endif
