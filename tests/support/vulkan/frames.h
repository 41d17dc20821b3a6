/* A Vulkan host with frames in flight, for the tests that call the library without the bridge. Its
 * scene is the wall scene. */
#ifndef TESTS_SUPPORT_VULKAN_FRAMES_H
#define TESTS_SUPPORT_VULKAN_FRAMES_H

#include "tests/support/vulkan/bridge.h"
#include "tests/support/vulkan/depth.h"
#include "tests/support/vulkan/recorder.h"
#include "tests/support/vulkan/recording.h"
#include "tests/support/wall_scene.h"

/* For the rest of the test, fixture.context is a new one for that queue, made from bridge_desc but
 * with this flush, which may be NULL. */
void start_host(const vulkan_queue *queue, hiz_vulkan_flush flush);
VkResult flush_frame(void *user);

/* Each frame takes the next serial. */
VkCommandBuffer begin_frame(void);
uint64_t frame_serial(void);
/* An ended frame is held back, as if the GPU were slow, until it is submitted or finished. */
void end_frame(void);
void discard_frame(void);
void submit_frames(void);
/* Finishes the oldest frames, checks their results, and tells the library. */
void finish_all_frames_but(uint32_t in_flight);
/* Ends the frame, and finishes all. */
void run_frame(void);

/* Returns an output, whose reasons must match the letters of parse_reasons() once this frame has
 * run. They must last until then. */
const hiz_outputs *expect_reasons(const char *letters);

/* A picture of the wall scene in an R32F image, which any queue can fill. */
const hiz_depth_source *make_wall_source(uint32_t size, uint32_t left, uint32_t right);
hiz_status rebuild_scene(hiz_pyramid *pyramid, const hiz_depth_source *source);
/* Returns box_for() each letter, in CPU memory. */
const hiz_objects *objects_for(const char *letters);
/* Records a query of those objects, whose reasons must be `expected`. */
void record_query(hiz_pyramid *pyramid, const char *letters, const char *expected);

#endif
