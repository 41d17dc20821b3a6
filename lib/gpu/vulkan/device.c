/* Loads the host's Vulkan, and finds out what its device can do. */
#include "lib/gpu/vulkan/vk.h"

#include "lib/base/numbers.h"

#include <string.h>

enum { MAX_QUEUE_FAMILIES = 64 };

typedef struct {
    const hiz_vulkan_desc *desc;
    PFN_vkGetDeviceProcAddr get_device_proc_addr;
} loader;

/* glad asks for every function of Vulkan 1.1. Those that the back end never calls may stay NULL,
 * which also keeps glad from listing the extensions. */
static GLADapiproc load_function(void *user, const char *name)
{
    const loader *host = user;
    if (strstr(name, "Enumerate") || strstr(name, "Instance") || !strcmp(name, "vkCreateDevice"))
        return NULL;
    if (strstr(name, "PhysicalDevice"))
        return (GLADapiproc)host->desc->get_instance_proc_addr(host->desc->instance, name);
    return (GLADapiproc)host->get_device_proc_addr(host->desc->device, name);
}

static hiz_status load_functions(hiz_vk *vk, const hiz_vulkan_desc *desc)
{
    loader host = {desc, (PFN_vkGetDeviceProcAddr)desc->get_instance_proc_addr(
                             desc->instance, "vkGetDeviceProcAddr")};
    /* glad reads the device's version with this, before it loads anything. */
    vk->fn.GetPhysicalDeviceProperties =
        (PFN_vkGetPhysicalDeviceProperties)load_function(&host, "vkGetPhysicalDeviceProperties");
    HIZ_REQUIRE(&vk->gpu, host.get_device_proc_addr && vk->fn.GetPhysicalDeviceProperties,
                "desc.get_instance_proc_addr finds no function of desc.instance");
    gladLoadVulkanContextUserPtr(&vk->fn, desc->physical_device, load_function, &host);
    /* A host that has enabled conditional rendering may use an output as its predicate. */
    bool has_predicates = load_function(&host, "vkCmdBeginConditionalRenderingEXT") != NULL;
    vk->draw_accesses =
        has_predicates ? VK_ACCESS_MEMORY_READ_BIT : VK_ACCESS_INDIRECT_COMMAND_READ_BIT;
    if (vk->fn.VERSION_1_1 && vk->fn.GetPhysicalDeviceProperties2 && vk->fn.CmdDispatchBase)
        return HIZ_OK;
    return HIZ_FAIL(&vk->gpu, HIZ_ERROR_UNSUPPORTED,
                    "libhiz needs Vulkan 1.1, both of the device and as the instance's apiVersion");
}

VkFormat hiz_vk_format(hiz_format format)
{
    static const VkFormat formats[] = {[HIZ_FORMAT_R32F] = VK_FORMAT_R32_SFLOAT,
                                       [HIZ_FORMAT_R32UI] = VK_FORMAT_R32_UINT,
                                       [HIZ_FORMAT_RGBA32UI] = VK_FORMAT_R32G32B32A32_UINT,
                                       [HIZ_FORMAT_D16] = VK_FORMAT_D16_UNORM,
                                       [HIZ_FORMAT_D24] = VK_FORMAT_X8_D24_UNORM_PACK32,
                                       [HIZ_FORMAT_D24S8] = VK_FORMAT_D24_UNORM_S8_UINT,
                                       [HIZ_FORMAT_D32] = VK_FORMAT_UNDEFINED,
                                       [HIZ_FORMAT_D32F] = VK_FORMAT_D32_SFLOAT,
                                       [HIZ_FORMAT_D32FS8] = VK_FORMAT_D32_SFLOAT_S8_UINT};
    return formats[format];
}

static uint32_t find_clearable_depth_formats(hiz_vk *vk, VkPhysicalDevice device)
{
    const VkFormatFeatureFlags needed =
        VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT | VK_FORMAT_FEATURE_TRANSFER_DST_BIT;
    uint32_t found = 0;
    for (hiz_format format = HIZ_FORMAT_D16; format <= HIZ_FORMAT_D32FS8; format++) {
        VkFormatProperties properties = {0};
        if (hiz_vk_format(format) != VK_FORMAT_UNDEFINED)
            vk->fn.GetPhysicalDeviceFormatProperties(device, hiz_vk_format(format), &properties);
        found |= (properties.optimalTilingFeatures & needed) == needed ? 1U << format : 0;
    }
    return found;
}

static hiz_status check_queue_family(hiz_vk *vk, const hiz_vulkan_desc *desc)
{
    VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
    uint32_t count = 0;
    vk->fn.GetPhysicalDeviceQueueFamilyProperties(desc->physical_device, &count, NULL);
    count = hiz_min(count, MAX_QUEUE_FAMILIES);
    vk->fn.GetPhysicalDeviceQueueFamilyProperties(desc->physical_device, &count, families);
    VkQueueFlags flags = desc->queue_family < count ? families[desc->queue_family].queueFlags : 0;
    HIZ_REQUIRE(&vk->gpu, flags & VK_QUEUE_COMPUTE_BIT,
                "desc.queue_family is %u, which is no family with compute", desc->queue_family);
    if (flags & VK_QUEUE_GRAPHICS_BIT) {
        vk->draw_accesses |= VK_ACCESS_INDEX_READ_BIT | VK_ACCESS_VERTEX_ATTRIBUTE_READ_BIT;
        vk->gpu.limits.clearable_depth_formats =
            find_clearable_depth_formats(vk, desc->physical_device);
    }
    return HIZ_OK;
}

static void find_device_limits(hiz_vk *vk, const hiz_vulkan_desc *desc)
{
    VkPhysicalDeviceSubgroupProperties subgroups = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = &subgroups};
    vk->fn.GetPhysicalDeviceProperties2(desc->physical_device, &all);
    const VkPhysicalDeviceLimits *device = &all.properties.limits;
    const VkPhysicalDeviceFeatures *features = desc->enabled_features;
    bool allows_256 = device->maxComputeWorkGroupSize[0] >= 256 &&
                      device->maxComputeWorkGroupInvocations >= 256 &&
                      device->maxComputeSharedMemorySize >= 32768;
    uint32_t blocks = device->maxPerStageDescriptorStorageBuffers;
    vk->gpu.limits = (hiz_gpu_limits){
        .is_vulkan = true,
        .can_wait = desc->flush != NULL,
        .zeroes_new_textures = true,
        .is_software = all.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU,
        .has_subgroups = allows_256 && subgroups.supportedStages & VK_SHADER_STAGE_COMPUTE_BIT &&
                         subgroups.supportedOperations & VK_SUBGROUP_FEATURE_SHUFFLE_BIT,
        .has_image_atomics = true,
        .has_cube_arrays = features && features->imageCubeArray,
        .has_multisample_arrays = true,
        .has_base_instance = features && features->drawIndirectFirstInstance,
        .texture_size = hiz_min(device->maxImageDimension2D, 32768),
        .texture_layers = device->maxImageArrayLayers,
        .subpixel_bits = device->subPixelPrecisionBits,
        .workgroup_size = allows_256 ? 256 : 128,
        .images = 4,
        .storage_blocks = blocks > 8 ? blocks : 4,
        .storage_alignment = hiz_max(device->minStorageBufferOffsetAlignment, 16),
        /* Shaders index words with 32 bits, and some drivers turn those into signed byte offsets.
         */
        .storage_bytes = hiz_min(device->maxStorageBufferRange, INT32_MAX)};
    vk->transient_alignment =
        hiz_max(vk->gpu.limits.storage_alignment, device->minUniformBufferOffsetAlignment);
}

hiz_status hiz_vk_load(hiz_vk *vk, const hiz_vulkan_desc *desc)
{
    HIZ_TRY(load_functions(vk, desc));
    find_device_limits(vk, desc);
    vk->fn.GetPhysicalDeviceMemoryProperties(desc->physical_device, &vk->memory);
    return check_queue_family(vk, desc);
}
