#include "tests/support/vulkan/device.h"

#include "tests/support/libraries.h"

#include <stdio.h>

vulkan_device vulkan;
GladVulkanContext vk;

enum { MAX_DEVICES = 16, MAX_FAMILIES = 16, MAX_PRINTED_FAULTS = 8 };

/* glad is generated without extensions, so these stand for VK_EXT_debug_report's declarations. */
enum { REPORT_STRUCTURE_TYPE = 1000011000, REPORT_WARNINGS_AND_ERRORS = 2 | 4 | 8 };
typedef struct {
    VkStructureType type;
    const void *next;
    VkFlags flags;
    VkBool32 (*callback)(VkFlags, int, uint64_t, size_t, int32_t, const char *, const char *,
                         void *);
    void *user;
} report_info;
typedef VkResult (*create_report)(VkInstance, const report_info *, const void *, uint64_t *);
typedef void (*destroy_report)(VkInstance, uint64_t, const void *);

static uint64_t report;

void report_fault(const char *format, ...)
{
    if (vulkan.faults++ >= MAX_PRINTED_FAULTS)
        return;
    va_list arguments;
    va_start(arguments, format);
    vprint_error(format, arguments);
    va_end(arguments);
    print_error("\n");
}

static VkBool32 hear_layer(VkFlags flags, int type, uint64_t object, size_t location, int32_t code,
                           const char *layer, const char *message, void *user)
{
    (void)flags, (void)type, (void)object, (void)location, (void)code, (void)layer, (void)user;
    report_fault("%s", message);
    return VK_FALSE;
}

static GLADapiproc load_function(void *user, const char *name)
{
    (void)user;
    const PFN_vkVoidFunction function = vulkan.get_instance_proc_addr(vulkan.instance, name);
    return function ? function : vulkan.get_instance_proc_addr(NULL, name);
}

static bool create_instance(void)
{
    const VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pApplicationInfo = &(VkApplicationInfo){.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                                 .apiVersion = VK_API_VERSION_1_1},
        .enabledLayerCount = vulkan.is_validated,
        .ppEnabledLayerNames = &(const char *){"VK_LAYER_KHRONOS_validation"},
        .enabledExtensionCount = vulkan.is_validated,
        .ppEnabledExtensionNames = &(const char *){"VK_EXT_debug_report"}};
    const PFN_vkCreateInstance create =
        (PFN_vkCreateInstance)load_function(NULL, "vkCreateInstance");
    if (create(&info, NULL, &vulkan.instance) != VK_SUCCESS)
        return false;
    gladLoadVulkanContextUserPtr(&vk, NULL, load_function, NULL);
    if (!vulkan.is_validated)
        return true;
    const report_info hearing = {(VkStructureType)REPORT_STRUCTURE_TYPE,
                                 .flags = REPORT_WARNINGS_AND_ERRORS, .callback = hear_layer};
    return ((create_report)load_function(NULL, "vkCreateDebugReportCallbackEXT"))(
               vulkan.instance, &hearing, NULL, &report) == VK_SUCCESS;
}

static bool choose_device(void)
{
    VkPhysicalDevice devices[MAX_DEVICES];
    uint32_t count = 0;
    vk.EnumeratePhysicalDevices(vulkan.instance, &count, NULL);
    count = count < MAX_DEVICES ? count : MAX_DEVICES;
    vk.EnumeratePhysicalDevices(vulkan.instance, &count, devices);
    for (uint32_t i = 0; i < count; i++) {
        vulkan.physical_device = devices[i];
        vk.GetPhysicalDeviceProperties(devices[i], &vulkan.properties);
        if (vulkan.properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU)
            break;
    }
    return count > 0;
}

static bool find_family(VkQueueFlags graphics, vulkan_queue *queue)
{
    VkQueueFamilyProperties families[MAX_FAMILIES];
    uint32_t count = 0;
    vk.GetPhysicalDeviceQueueFamilyProperties(vulkan.physical_device, &count, NULL);
    count = count < MAX_FAMILIES ? count : MAX_FAMILIES;
    vk.GetPhysicalDeviceQueueFamilyProperties(vulkan.physical_device, &count, families);
    for (queue->family = 0; queue->family < count; queue->family++)
        if ((families[queue->family].queueFlags & (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT)) ==
            (graphics | VK_QUEUE_COMPUTE_BIT))
            return true;
    return false;
}

static bool open_queue(vulkan_queue *queue)
{
    const VkCommandPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .queueFamilyIndex = queue->family};
    vk.GetDeviceQueue(vulkan.device, queue->family, 0, &queue->handle);
    return vk.CreateCommandPool(vulkan.device, &info, NULL, &queue->pool) == VK_SUCCESS;
}

static bool create_device(bool has_optional_features)
{
    VkPhysicalDeviceFeatures offered = {0};
    if (has_optional_features)
        vk.GetPhysicalDeviceFeatures(vulkan.physical_device, &offered);
    vulkan.features.imageCubeArray = offered.imageCubeArray;
    vulkan.features.drawIndirectFirstInstance = offered.drawIndirectFirstInstance;

    const bool has_compute_only = find_family(0, &vulkan.compute_only);
    if (!find_family(VK_QUEUE_GRAPHICS_BIT, &vulkan.graphics))
        return false;
    VkDeviceQueueCreateInfo queues[2] = {{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                          .queueFamilyIndex = vulkan.graphics.family,
                                          .queueCount = 1,
                                          .pQueuePriorities = &(float){1}}};
    queues[1] = queues[0];
    queues[1].queueFamilyIndex = vulkan.compute_only.family;
    const VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                     .queueCreateInfoCount = 1 + has_compute_only,
                                     .pQueueCreateInfos = queues,
                                     .pEnabledFeatures = &vulkan.features};
    return vk.CreateDevice(vulkan.physical_device, &info, NULL, &vulkan.device) == VK_SUCCESS &&
           open_queue(&vulkan.graphics) && (!has_compute_only || open_queue(&vulkan.compute_only));
}

#ifdef _WIN32
#define LOADER "vulkan-1.dll"
#else
#define LOADER "libvulkan.so.1"
#endif

bool open_vulkan_device(bool has_optional_features)
{
    *(void **)&vulkan.get_instance_proc_addr = find_in_library(LOADER, "vkGetInstanceProcAddr");
    vulkan.is_validated = environment_number("HIZ_TEST_VALIDATION", 0);
    const char *missing = !vulkan.get_instance_proc_addr          ? LOADER
                          : !create_instance()                    ? "a driver or a layer"
                          : !choose_device()                      ? "a physical device"
                          : !create_device(has_optional_features) ? "a device that draws"
                                                                  : NULL;
    if (missing)
        fprintf(stderr, "no Vulkan: %s is missing\n", missing);
    /* A complaint up to here is the loader's, about the machine's other drivers. */
    vulkan.faults = 0;
    return !missing;
}

void close_vulkan_device(void)
{
    vk.DestroyCommandPool(vulkan.device, vulkan.graphics.pool, NULL);
    vk.DestroyCommandPool(vulkan.device, vulkan.compute_only.pool, NULL);
    vk.DestroyDevice(vulkan.device, NULL);
    if (report)
        ((destroy_report)load_function(NULL, "vkDestroyDebugReportCallbackEXT"))(vulkan.instance,
                                                                                 report, NULL);
    vk.DestroyInstance(vulkan.instance, NULL);
}
