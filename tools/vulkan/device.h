/* A Vulkan 1.1 device without a window, with one queue for graphics and compute. */
#ifndef TOOLS_VULKAN_DEVICE_H
#define TOOLS_VULKAN_DEVICE_H

#include <stdbool.h>
#include <vulkan/vulkan_core.h>

/* With neither field set, a GPU is preferred to a software device. */
typedef struct {
    const uint8_t *uuid; /* only the device that has these VK_UUID_SIZE bytes */
    bool software;       /* only a software device */
} vulkan_choice;

typedef struct {
    VkInstance instance;
    VkPhysicalDevice physical;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceFeatures features; /* those of indirect draws are enabled, if it has them */
    VkDevice device;
    uint32_t queue_family;
    VkQueue queue;
    VkCommandPool pool;
} vulkan_device;

/* Returns false if there is no such device. */
bool vulkan_open(vulkan_device *vk, vulkan_choice choice);
void vulkan_close(vulkan_device *vk);

/* Names the call and ends the program, unless the call succeeds. */
#define REQUIRE_VULKAN(call) require_vulkan(call, #call)
void require_vulkan(VkResult result, const char *call);

#endif
