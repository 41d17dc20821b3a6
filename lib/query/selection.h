/* The passes before a test of instances or of a subset. */
#ifndef HIZ_SELECTION_H
#define HIZ_SELECTION_H

#include "lib/output/outputs.h"
#include "lib/query/objects.h"

/* Makes the workspace of uploaded objects, and fills in their meshes and levels. It does nothing
 * for objects that need no selection. */
hiz_status hiz_selection_append(hiz_context *context, hiz_object_set *objects,
                                const hiz_output_set *outputs);

static inline bool hiz_has_cluster_items(const hiz_object_set *objects,
                                         const hiz_output_set *outputs)
{
    return objects->meshes.clusters.capacity && hiz_outputs_have_items(outputs);
}

#endif
