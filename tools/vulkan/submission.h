/* A command buffer with its fence and its timestamps. It may be used again once it has finished. */
#ifndef TOOLS_VULKAN_SUBMISSION_H
#define TOOLS_VULKAN_SUBMISSION_H

#include "tools/vulkan/device.h"

enum { SUBMISSION_TIMERS = 2 };

typedef struct {
    const vulkan_device *vk;
    VkCommandBuffer commands;
    VkFence finished;
    VkQueryPool timestamps;
} submission;

submission submission_create(const vulkan_device *vk);
void submission_destroy(const submission *work);

void submission_begin(const submission *work);
void submission_submit(const submission *work);

/* Afterwards the CPU sees what the commands wrote to mapped buffers. */
void submission_wait(const submission *work);

/* A timer spans the commands that are recorded between these two calls. */
void submission_start_timer(const submission *work, uint32_t timer);
void submission_stop_timer(const submission *work, uint32_t timer);

/* Call this once the submission has finished. */
double submission_milliseconds(const submission *work, uint32_t timer);

#endif
