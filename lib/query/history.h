/* Two-phase culling. history.glsl explains what is kept for each object. */
#ifndef HIZ_HISTORY_H
#define HIZ_HISTORY_H

#include "lib/query/clusters.h"
#include "lib/query/request.h"

hiz_status hiz_history_prepare(hiz_context *context, hiz_history *history, uint32_t count);

/* All of a replay short of submitting it. */
hiz_status hiz_replay_prepare(hiz_history *history, hiz_query *query);

/* A query's results are remembered, and lose what the replay gave, in one of two ways: by the test
 * itself, which needs the returned parameters, or by a pass over the packed results. */
hiz_last_replay_parameters hiz_pass_updates_history(hiz_pass *pass, const hiz_query *query);
hiz_status hiz_history_append_update(const hiz_query *query);
/* For the clusters of a query. `history` may be NULL. */
hiz_phase hiz_second_phase(hiz_history *history);
/* Call this once the query is submitted. */
void hiz_history_end_frame(const hiz_query *query);

#endif
