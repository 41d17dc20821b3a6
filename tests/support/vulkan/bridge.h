/* The bridge runs a test that is written for OpenGL on a Vulkan context. For each call, it mirrors
 * the GL objects that the call names, records, submits, waits, and copies the buffers back. */
#ifndef TESTS_SUPPORT_VULKAN_BRIDGE_H
#define TESTS_SUPPORT_VULKAN_BRIDGE_H

#include "tests/support/vulkan/device.h"

/* hiz_context_create() makes its contexts from this. A test may change it, until the test ends. */
extern hiz_vulkan_desc bridge_desc;

bool open_bridge(bool has_optional_features);
/* These two return whether there was no fault. */
bool finish_bridged_test(void);
bool close_bridge(void);

/* For the host's own commands, after whatever the context has still to set up. */
VkCommandBuffer begin_bridged_recording(hiz_context *context);
void run_bridged_recording(void);

#endif
