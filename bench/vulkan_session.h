/* libhiz on Vulkan, on the GPU that OpenGL uses, with a command buffer that is always recording. */
#ifndef BENCH_VULKAN_SESSION_H
#define BENCH_VULKAN_SESSION_H

#include "bench/measure.h"
#include "tools/vulkan/resources.h"
#include "tools/vulkan/submission.h"

#include <hiz_vulkan.h>

typedef struct {
    bench *b;
    vulkan_device vk;
    submission work;
    hiz_context *context;
    uint64_t serial, finished_serial;
    double timer_started; /* by the clock */
} vulkan_session;

/* Returns false, with a note or a failed check, if it cannot. The session must not move. */
bool vulkan_session_open(vulkan_session *session, bench *b);
void vulkan_session_close(vulkan_session *session);

/* Does what a host does before a frame: it reports what has finished, and begins a new serial. */
hiz_status vulkan_session_begin_frame(vulkan_session *session);

/* Submits what has been recorded, and waits for it. */
void vulkan_session_flush(vulkan_session *session);

hiz_status vulkan_rebuild(hiz_pyramid *pyramid, const vulkan_depth *depth,
                          const mat4s *world_to_clip);

/* Each batch is one command buffer, with a timestamp at either end. */
batch_timer vulkan_session_timer(vulkan_session *session);

#endif
