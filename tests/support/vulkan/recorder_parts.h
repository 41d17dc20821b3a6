/* Declares what the files of the recorder's Vulkan table share. */
#ifndef TESTS_SUPPORT_VULKAN_RECORDER_PARTS_H
#define TESTS_SUPPORT_VULKAN_RECORDER_PARTS_H

#include "tests/support/recorder/parts.h"
#include "tests/support/vulkan/recorder.h"
#include "tests/support/vulkan/reflection.h"

#define VULKAN_WRAPPER(name) {"vk" #name, (hiz_proc)recorded_##name},

extern const wrapper vulkan_property_wrappers[], vulkan_object_wrappers[],
    vulkan_command_wrappers[];

/* The limits that libhiz is told now. */
VkPhysicalDeviceLimits reported_limits(void);

/* An object that libhiz has created and not destroyed. */
typedef struct {
    void *handle;
    void (*destroy)(void *handle);
    VkDeviceSize memory_bytes;
    /* A buffer that came with the context. One of them stands in for the bindings that a dispatch
     * declares and does not touch. */
    bool is_placeholder;
    VkImage image; /* of a view */
    VkImageSubresourceRange range;
    shader_facts shader; /* of a module or a pipeline */
} vulkan_object;

/* NULL for one of the host's. */
const vulkan_object *find_vulkan_object(const void *handle);

#endif
