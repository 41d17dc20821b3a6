/* Expands visible instances into their clusters, which are then tested as objects. */
#ifndef HIZ_CLUSTERS_H
#define HIZ_CLUSTERS_H

#include "lib/pyramid/pyramid.h"
#include "lib/query/selection.h"

/* A history's part for clusters, as cluster_history.glsl reads it. */
typedef struct {
    hiz_buffer entries, bits;
} hiz_cluster_history;

/* One of two phases. A query without a history has this all zero. */
typedef struct {
    hiz_cluster_history *history;
    hiz_last_replay_parameters last_replay; /* for a replay, its own */
    bool is_replay;
} hiz_phase;

/* Gives a pass over clusters the bits of the history, if there is one. */
void hiz_pass_notes_clusters(hiz_pass *pass, const hiz_phase *phase);

/* Follows the instances' test or replay. */
hiz_status hiz_clusters_append_expansion(hiz_context *context, const hiz_object_set *instances,
                                         const hiz_output_set *outputs, const hiz_phase *phase);

/* The expanded clusters, and where their test stores its results. A pass that reads these objects
 * is indirect. */
void hiz_placed_clusters(const hiz_object_set *instances, hiz_object_set *clusters,
                         hiz_output_set *results);

/* Follows the clusters' test in one view, and takes its variant and parameters. */
hiz_status hiz_clusters_append_cones(const hiz_pyramid *pyramid, const hiz_object_set *clusters,
                                     const hiz_output_set *results, uint32_t test_variant,
                                     hiz_query_parameters parameters);

/* So many workgroups keep the GPU busy. A software renderer pays in full for idle threads. */
static inline uint32_t hiz_busy_workgroups(const hiz_context *context)
{
    return context->gpu->limits.is_software ? 8 : 1024;
}

#endif
