/* A walk through a scene's views, with several frames in flight. Each frame is drawn twice: with
 * two-phase culling, and in full. */
#ifndef EXAMPLES_VULKAN_WALK_H
#define EXAMPLES_VULKAN_WALK_H

#include "examples/vulkan/culler.h"

enum { FRAMES_IN_FLIGHT = 3 };

/* These are sums over the frames. */
typedef struct {
    uint64_t culled_triangles;
    double culled_milliseconds, full_milliseconds;
    uint64_t wrong_frames;         /* whose two depth pictures differ in any bit */
    uint64_t bad_entries, dropped; /* as libhiz reported them */
} walk_findings;

walk_findings walk(const vulkan_culler *culler, const scene *world, uint32_t frame_count);

#endif
