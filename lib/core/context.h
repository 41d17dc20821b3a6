#ifndef HIZ_CONTEXT_H
#define HIZ_CONTEXT_H

#include "lib/gpu/gpu.h"

/* Buffers that any call may use. Each has one purpose, so that its size settles. */
typedef enum {
    HIZ_SCRATCH_BOUNDS,
    HIZ_SCRATCH_TRANSFORMS,
    HIZ_SCRATCH_INDICES,
    HIZ_SCRATCH_LIVE_COUNT,
    HIZ_SCRATCH_MESH_INDICES,
    HIZ_SCRATCH_LEVEL_RANGES,
    HIZ_SCRATCH_LEVEL_ERRORS,
    HIZ_SCRATCH_CLUSTER_RANGES,
    HIZ_SCRATCH_CLUSTER_BOUNDS,
    HIZ_SCRATCH_CONES,
    HIZ_SCRATCH_SUBSET,
    HIZ_SCRATCH_SUBSET_COUNT,
    HIZ_SCRATCH_TEMPLATES,
    HIZ_SCRATCH_BATCH_TEMPLATES,
    HIZ_SCRATCH_GROUPS,
    HIZ_SCRATCH_GROUP_RANGES,
    HIZ_SCRATCH_INSTANCE_RANGES,
    HIZ_SCRATCH_WORKSPACE,
    HIZ_SCRATCH_PACKED_RESULTS,
    HIZ_SCRATCH_COUNTERS,
    HIZ_SCRATCH_CASTERS,
    HIZ_SCRATCH_COUNT
} hiz_scratch;

struct hiz_context {
    hiz_gpu *gpu;
    uint32_t references; /* the host's, and one for each handle made from it */
    hiz_buffer scratch[HIZ_SCRATCH_COUNT];
    float *rounded_transforms; /* on their way from doubles to the GPU */
    uint64_t rounded_capacity; /* in floats */
    hiz_logger logger[1];      /* an array, so that it reads as a pointer, as a GPU's does */
};

#endif
