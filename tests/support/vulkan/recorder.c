/* Defines the table, and the wrappers that alter what the device says of itself. */
#include "tests/support/vulkan/recorder_parts.h"

#include <string.h>

vulkan_recorder_state vulkan_recorder;

/* These are the required limits of Vulkan 1.1. */
static void lower_to_the_least(VkPhysicalDeviceLimits *limits)
{
    limits->maxImageDimension2D = 4096;
    limits->maxImageArrayLayers = 256;
    limits->maxUniformBufferRange = 16384;
    limits->maxStorageBufferRange = 1 << 27;
    limits->maxPerStageDescriptorStorageBuffers = 4;
    limits->maxPerStageDescriptorStorageImages = 4;
    limits->maxComputeSharedMemorySize = 16384;
    limits->maxComputeWorkGroupInvocations = 128;
    limits->maxComputeWorkGroupSize[0] = limits->maxComputeWorkGroupSize[1] = 128;
    for (int axis = 0; axis < 3; axis++)
        limits->maxComputeWorkGroupCount[axis] = 65535;
    limits->minUniformBufferOffsetAlignment = limits->minStorageBufferOffsetAlignment = 256;
}

VkPhysicalDeviceLimits reported_limits(void)
{
    VkPhysicalDeviceLimits limits = vulkan.properties.limits;
    if (fixture.has_low_limits)
        lower_to_the_least(&limits);
    const uint32_t value = recorder.quirks.limit_value;
    if (recorder.quirks.limit == GL_MAX_SHADER_STORAGE_BLOCK_SIZE)
        limits.maxStorageBufferRange = value;
    else if (recorder.quirks.limit == GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS)
        limits.maxPerStageDescriptorStorageBuffers = value;
    else if (recorder.quirks.limit == GL_SUBPIXEL_BITS)
        limits.subPixelPrecisionBits = value;
    return limits;
}

static void alter_properties(VkPhysicalDeviceProperties *properties)
{
    properties->limits = reported_limits();
    if (recorder.quirks.poses_as_hardware)
        properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
    if (recorder.quirks.vulkan_version)
        properties->apiVersion = recorder.quirks.vulkan_version;
}

static void recorded_GetPhysicalDeviceProperties(VkPhysicalDevice device,
                                                 VkPhysicalDeviceProperties *properties)
{
    vk.GetPhysicalDeviceProperties(device, properties);
    alter_properties(properties);
}

static void recorded_GetPhysicalDeviceProperties2(VkPhysicalDevice device,
                                                  VkPhysicalDeviceProperties2 *all)
{
    vk.GetPhysicalDeviceProperties2(device, all);
    alter_properties(&all->properties);
    VkPhysicalDeviceSubgroupProperties *subgroups = all->pNext;
    if (fixture.has_low_limits && subgroups)
        subgroups->supportedOperations = VK_SUBGROUP_FEATURE_BASIC_BIT;
}

static void recorded_GetPhysicalDeviceQueueFamilyProperties(VkPhysicalDevice device,
                                                            uint32_t *count,
                                                            VkQueueFamilyProperties *families)
{
    vk.GetPhysicalDeviceQueueFamilyProperties(device, count, families);
    for (uint32_t i = 0; families && i < *count; i++)
        families[i].queueFlags &= ~recorder.quirks.hidden_queue_flags;
}

static PFN_vkVoidFunction recorded_GetDeviceProcAddr(VkDevice device, const char *name)
{
    (void)device;
    return get_recorded_vulkan_function(vulkan.instance, name);
}

/* clang-format off */
const wrapper vulkan_property_wrappers[] = {
    VULKAN_WRAPPER(GetPhysicalDeviceProperties) VULKAN_WRAPPER(GetPhysicalDeviceProperties2)
    VULKAN_WRAPPER(GetPhysicalDeviceQueueFamilyProperties) VULKAN_WRAPPER(GetDeviceProcAddr)
    {0}};
/* clang-format on */

static const char *const plain_functions[] = {
    "vkGetPhysicalDeviceFormatProperties", "vkGetPhysicalDeviceMemoryProperties",
    "vkGetBufferMemoryRequirements", "vkGetImageMemoryRequirements", "vkResetDescriptorPool"};

static VkResult unlisted(void)
{
    report_fault("libhiz called a Vulkan function that the recorder does not list");
    return VK_SUCCESS;
}

PFN_vkVoidFunction get_recorded_vulkan_function(VkInstance instance, const char *name)
{
    const wrapper *tables[] = {vulkan_property_wrappers, vulkan_object_wrappers,
                               vulkan_command_wrappers};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const wrapper *entry = tables[i]; entry->name; entry++)
            if (strcmp(entry->name, name) == 0)
                return entry->function;
    for (size_t i = 0; i < COUNT_OF(plain_functions); i++)
        if (strcmp(plain_functions[i], name) == 0)
            return vulkan.get_instance_proc_addr(instance, name);
    if (strcmp(name, "vkCmdBeginConditionalRenderingEXT") == 0 && !recorder.quirks.has_predicates)
        return NULL;
    return (PFN_vkVoidFunction)unlisted;
}
