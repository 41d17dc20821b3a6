// The item of each thread: a placed cluster or, without clusters, an instance.
#include "shaders/query/instancing.h"
#define PARAMETERS hiz_batch_parameters
#include "shaders/query/workspace.glsl"

#if HAS(ITEMS_HAVE_HISTORY)
#include "shaders/query/cluster_history.glsl"
#endif

#define rank_of(item) workspace[parameters.workspace.ranks + (item)]

#if HAS(ITEMS_ARE_CLUSTERS)
#define ITEM (WORKGROUP_INDEX * uint(QUERY_THREADS) + THREAD)
#define ITEM_EXISTS (ITEM < workspace[WORKSPACE_ITEM_COUNT])
#define ITEM_RESULT rank_of(ITEM)
#define ITEM_INSTANCE workspace[parameters.workspace.item_instances + ITEM]
#define ITEM_BATCH (ITEM + placement_of(ITEM_INSTANCE, PLACEMENT_CLUSTER_OFFSET))
#else
layout(std430, binding = ITEMS_RESULTS_BINDING) buffer results_block { uint results[]; };

#define ITEM (FIRST_OBJECT + gl_GlobalInvocationID.x)
#define ITEM_EXISTS (gl_GlobalInvocationID.x < OBJECT_COUNT)
#define ITEM_RESULT results[element_at(ITEMS_RESULTS_BINDING, gl_GlobalInvocationID.x)]
#define ITEM_INSTANCE ITEM
#define ITEM_BATCH level_of(ITEM)
#endif
