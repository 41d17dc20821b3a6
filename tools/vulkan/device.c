#include "tools/vulkan/device.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEVICES = 16, MAX_FAMILIES = 16 };

void require_vulkan(VkResult result, const char *call)
{
    const int length = (int)strcspn(call, "(");
    if (result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY)
        errx(EXIT_FAILURE, "out of memory in %.*s", length, call);
    if (result != VK_SUCCESS)
        errx(EXIT_FAILURE, "%.*s failed with VkResult %d", length, call, result);
}

static bool find_queue_family(vulkan_device *vk)
{
    const VkQueueFlags wanted = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    VkQueueFamilyProperties families[MAX_FAMILIES];
    uint32_t count = MAX_FAMILIES;
    vkGetPhysicalDeviceQueueFamilyProperties(vk->physical, &count, families);
    for (vk->queue_family = 0; vk->queue_family < count; vk->queue_family++)
        if ((families[vk->queue_family].queueFlags & wanted) == wanted &&
            families[vk->queue_family].timestampValidBits)
            return true;
    return false;
}

static bool has_uuid(VkPhysicalDevice physical, const uint8_t *uuid)
{
    VkPhysicalDeviceIDProperties id = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
    VkPhysicalDeviceProperties2 properties = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &id};
    vkGetPhysicalDeviceProperties2(physical, &properties);
    return memcmp(id.deviceUUID, uuid, VK_UUID_SIZE) == 0;
}

static bool find_device(vulkan_device *vk, const uint8_t *uuid, bool software)
{
    VkPhysicalDevice devices[MAX_DEVICES];
    uint32_t count = MAX_DEVICES;
    if (vkEnumeratePhysicalDevices(vk->instance, &count, devices) < 0)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        vk->physical = devices[i];
        vkGetPhysicalDeviceProperties(vk->physical, &vk->properties);
        if (vk->properties.apiVersion >= VK_API_VERSION_1_1 &&
            (vk->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU) == software &&
            (!uuid || has_uuid(vk->physical, uuid)) && find_queue_family(vk))
            return true;
    }
    return false;
}

static void create_device(vulkan_device *vk)
{
    VkPhysicalDeviceFeatures offered;
    vkGetPhysicalDeviceFeatures(vk->physical, &offered);
    vk->features.multiDrawIndirect = offered.multiDrawIndirect;
    vk->features.drawIndirectFirstInstance = offered.drawIndirectFirstInstance;
    vk->features.fullDrawIndexUint32 = offered.fullDrawIndexUint32;
    const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueFamilyIndex = vk->queue_family,
                                           .queueCount = 1,
                                           .pQueuePriorities = &(float){1}};
    const VkDeviceCreateInfo device = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                       .queueCreateInfoCount = 1,
                                       .pQueueCreateInfos = &queue,
                                       .pEnabledFeatures = &vk->features};
    REQUIRE_VULKAN(vkCreateDevice(vk->physical, &device, NULL, &vk->device));
    vkGetDeviceQueue(vk->device, vk->queue_family, 0, &vk->queue);

    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                          .queueFamilyIndex = vk->queue_family};
    REQUIRE_VULKAN(vkCreateCommandPool(vk->device, &pool, NULL, &vk->pool));
}

bool vulkan_open(vulkan_device *vk, vulkan_choice choice)
{
    *vk = (vulkan_device){0};
    const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .apiVersion = VK_API_VERSION_1_1};
    const VkInstanceCreateInfo instance = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                           .pApplicationInfo = &application};
    if (vkCreateInstance(&instance, NULL, &vk->instance) != VK_SUCCESS)
        return false;
    const bool found = (!choice.software && find_device(vk, choice.uuid, false)) ||
                       find_device(vk, choice.uuid, true);
    if (found)
        create_device(vk);
    else
        vkDestroyInstance(vk->instance, NULL);
    return found;
}

void vulkan_close(vulkan_device *vk)
{
    vkDestroyCommandPool(vk->device, vk->pool, NULL);
    vkDestroyDevice(vk->device, NULL);
    vkDestroyInstance(vk->instance, NULL);
}
