/* Batches instances on the CPU, for the frames that libhiz's are compared with. */
#ifndef TOOLS_CPU_BATCHES_H
#define TOOLS_CPU_BATCHES_H

#include "tools/instance_renderer.h"

/* Pass the buffers to batch_buffers_destroy(). */
typedef struct {
    batch_buffers buffers;
    double instances, triangles;
} cpu_batches;

/* `levels` has an index into all levels for each instance, or HIZ_FREE_SLOT to leave it out. */
cpu_batches cpu_batches_at_levels(const instance_renderer *painter, const uint32_t *levels);

/* Batches the instances whose bounds meet the frustum, each at its finest level. */
cpu_batches cpu_batches_in_frustum(const instance_renderer *painter, mat4s world_to_clip);

/* Clears the target and draws the batches. */
void cpu_batches_render(const cpu_batches *batches, const instance_renderer *painter,
                        const render_target *target, render_pass pass, mat4s world_to_clip);

#endif
