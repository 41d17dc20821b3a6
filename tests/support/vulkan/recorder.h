/* The recorder's Vulkan table, through which every Vulkan context of the tests runs. It shares the
 * counts and the quirks of the GL one. It reports a fault if libhiz calls a function that it does
 * not list, such as any that submits or waits, or leaves a hazard without a barrier. */
#ifndef TESTS_SUPPORT_VULKAN_RECORDER_H
#define TESTS_SUPPORT_VULKAN_RECORDER_H

#include "tests/support/recorder/recorder.h"
#include "tests/support/vulkan/device.h"

typedef struct {
    unsigned commands;                      /* recorded so far */
    unsigned device_allocations;            /* made so far */
    const VkAllocationCallbacks *allocator; /* which every object must be made and destroyed with */
    VkPipelineCache pipeline_cache;         /* which every pipeline must be made with */
} vulkan_recorder_state;

extern vulkan_recorder_state vulkan_recorder;

PFN_vkVoidFunction get_recorded_vulkan_function(VkInstance instance, const char *name);
/* Like hiz_vulkan_context_create(). */
hiz_status create_recorded_vulkan_context(const hiz_vulkan_desc *desc, hiz_context **context);
/* Destroys all but the first `kept` of the objects that libhiz holds. */
void destroy_abandoned_vulkan_objects(unsigned kept);

/* Reports a fault unless all that libhiz has recorded is ordered before whatever may come next. */
void check_nothing_is_unordered(void);

#endif
