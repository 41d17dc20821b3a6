/* The frame of libhiz_frame.h on Vulkan, with as many copies of the same inputs. */
#ifndef BENCH_VULKAN_FRAME_H
#define BENCH_VULKAN_FRAME_H

#include "bench/frames.h"
#include "bench/vulkan_session.h"

typedef struct {
    vulkan_session *session;
    const frame_data *original;
    vulkan_buffer instances[MAX_COPIES], templates[MAX_COPIES];
    vulkan_depth depths[MAX_DEPTHS];
    vulkan_buffer commands[PHASES], counts[PHASES];
} vulkan_frame_data;

vulkan_frame_data vulkan_frame_data_create(vulkan_session *session, const frame_data *original,
                                           image depth);
void vulkan_frame_data_destroy(const vulkan_frame_data *data);

typedef struct {
    const vulkan_frame_data *data;
    uint32_t precision;
    hiz_pyramid *pyramid;
    hiz_history *history;
    phase_draws read_draws[PHASES]; /* frame_check() reads OpenGL's buffers */
} vulkan_frame;

vulkan_frame vulkan_frame_create(const vulkan_frame_data *data, uint32_t precision);
void vulkan_frame_destroy(const vulkan_frame *frame);

/* Records the vulkan_frame at `frame` under a serial of its own, as the function of a timed_call.
 */
hiz_status vulkan_frame_record(const void *frame, uint32_t turn);

/* This is for frame_check() alone: its steps also submit the frame, and fetch its draws. */
culler vulkan_frame_culler(vulkan_frame *frame, const char *name);

#endif
