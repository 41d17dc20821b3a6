/* One Vulkan 1.1 device for a whole test program: a GPU if there is one. The loader is opened at
 * run time, so the programs also start where there is none. */
#ifndef TESTS_SUPPORT_VULKAN_DEVICE_H
#define TESTS_SUPPORT_VULKAN_DEVICE_H

#include <glad/vulkan.h>
#include <hiz_vulkan.h>

#include "tests/support/fixture.h"

typedef struct {
    uint32_t family;
    VkQueue handle; /* NULL if the device has no such queue */
    VkCommandPool pool;
} vulkan_queue;

typedef struct {
    PFN_vkGetInstanceProcAddr get_instance_proc_addr;
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceFeatures features; /* enabled; never robustBufferAccess */
    vulkan_queue graphics, compute_only;
    bool is_validated;
    unsigned faults; /* that no test has answered for yet */
} vulkan_device;

extern vulkan_device vulkan;
extern GladVulkanContext vk;

/* With optional features, it enables those that libhiz can use. If this fails, it says why. */
bool open_vulkan_device(bool has_optional_features);
void close_vulkan_device(void);

/* Prints a message and fails the test at its end. Unlike fail_msg() this returns, so it is safe
 * inside a call of the driver's or the library's. */
void report_fault(const char *format, ...) __attribute__((format(printf, 1, 2)));

#define assert_vk(call) assert_int_equal(call, VK_SUCCESS)

#endif
