/* A command buffer's way from its start to its end. */
#ifndef TESTS_SUPPORT_VULKAN_RECORDING_H
#define TESTS_SUPPORT_VULKAN_RECORDING_H

#include "tests/support/vulkan/device.h"

typedef struct {
    const vulkan_queue *queue;
    VkCommandBuffer commands; /* NULL once it is freed */
    VkFence fence;            /* none until it is submitted */
} recording;

recording start_recording(const vulkan_queue *queue);
void submit_recording(recording *r);
/* Waits for it if it was submitted, and throws it away if not. */
void free_recording(recording *r);
/* Submits it unless that was done, waits, and frees it. */
void run_recording(recording *r);

/* Orders all earlier commands before all later ones, and before the CPU's reading. */
void record_full_barrier(VkCommandBuffer commands);

#endif
