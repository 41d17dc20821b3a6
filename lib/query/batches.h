/* The passes that write the outputs for instances: batches, pairs, levels and the report. */
#ifndef HIZ_BATCHES_H
#define HIZ_BATCHES_H

#include "lib/query/clusters.h"

/* Follows the test or the replay of the instances and of their clusters. */
hiz_status hiz_batches_append(hiz_context *context, const hiz_object_set *objects,
                              const hiz_output_set *outputs, const hiz_phase *phase);

/* Whether a replay's batches may take instances out of the packed results, for lack of room. */
bool hiz_batches_may_drop_instances(const hiz_object_set *objects, const hiz_output_set *outputs);

#endif
