/* Wraps the calls that create and destroy Vulkan objects, to count them and to make them fail. */
#include "tests/support/vulkan/recorder_parts.h"

enum { MAX_OBJECTS = 1 << 14 };

static vulkan_object objects[MAX_OBJECTS];
static bool is_creating_context;

hiz_status create_recorded_vulkan_context(const hiz_vulkan_desc *desc, hiz_context **context)
{
    is_creating_context = true;
    const hiz_status status = hiz_vulkan_context_create(desc, context);
    is_creating_context = false;
    return status;
}

const vulkan_object *find_vulkan_object(const void *handle)
{
    for (size_t i = recorder.vulkan_held.objects; i-- > 0;)
        if (objects[i].handle == handle)
            return &objects[i];
    return NULL;
}

void destroy_abandoned_vulkan_objects(unsigned kept)
{
    while (recorder.vulkan_held.objects > kept)
        objects[kept].destroy(objects[kept].handle);
}

static void check_allocator(const VkAllocationCallbacks *given)
{
    const VkAllocationCallbacks *wanted = vulkan_recorder.allocator;
    if ((given ? given->pUserData : NULL) != (wanted ? wanted->pUserData : NULL))
        report_fault("libhiz did not pass the host's allocation callbacks");
}

static VkResult injected_failure(const char *call)
{
    if (!recorder_fails(call))
        return VK_SUCCESS;
    return recorder.quirks.failure ? recorder.quirks.failure : VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

static VkResult add_object(VkResult result, const VkAllocationCallbacks *allocator, void *handle,
                           void (*destroy)(void *), vulkan_object object)
{
    object.handle = handle;
    object.destroy = destroy;
    check_allocator(allocator);
    if (result != VK_SUCCESS)
        return result;
    assert_true(recorder.vulkan_held.objects < MAX_OBJECTS);
    objects[recorder.vulkan_held.objects++] = object;
    recorder.vulkan_held.buffer_bytes += object.memory_bytes;
    recorder.counts.allocations++;
    return result;
}

static void remove_object(const void *handle, const VkAllocationCallbacks *allocator)
{
    recorder.counts.calls++;
    if (!handle)
        return;
    check_allocator(allocator);
    const vulkan_object *found = find_vulkan_object(handle);
    if (!found) {
        report_fault("libhiz destroyed an object that it does not hold");
        return;
    }
    recorder.vulkan_held.buffer_bytes -= found->memory_bytes;
    objects[found - objects] = objects[--recorder.vulkan_held.objects];
}

#define DESTROY(function, Type)                                                                    \
    static void recorded_##function(VkDevice device, Vk##Type handle,                              \
                                    const VkAllocationCallbacks *allocator)                        \
    {                                                                                              \
        remove_object(handle, allocator);                                                          \
        vk.function(device, handle, allocator);                                                    \
    }                                                                                              \
    static void destroy_##Type(void *handle)                                                       \
    {                                                                                              \
        recorded_##function(vulkan.device, handle, vulkan_recorder.allocator);                     \
    }

#define PLAIN ((vulkan_object){0})

/* The last argument is what to keep about the object, and may use `info`. */
#define CREATE_AND_DESTROY(Type, ...)                                                              \
    DESTROY(Destroy##Type, Type)                                                                   \
    static VkResult recorded_Create##Type(VkDevice device, const Vk##Type##CreateInfo *info,       \
                                          const VkAllocationCallbacks *allocator,                  \
                                          Vk##Type *handle)                                        \
    {                                                                                              \
        VkResult result = injected_failure("vkCreate" #Type);                                      \
        if (result == VK_SUCCESS)                                                                  \
            result = vk.Create##Type(device, info, allocator, handle);                             \
        return add_object(result, allocator, *handle, destroy_##Type, __VA_ARGS__);                \
    }

static uint32_t count_descriptors(const VkDescriptorSetLayoutCreateInfo *info,
                                  VkDescriptorType type)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < info->bindingCount; i++)
        count += info->pBindings[i].descriptorType == type ? info->pBindings[i].descriptorCount : 0;
    return count;
}

/* The validation layers know only the device's real limits. */
static vulkan_object check_set_layout(const VkDescriptorSetLayoutCreateInfo *info)
{
    const VkPhysicalDeviceLimits limits = reported_limits();
    if (count_descriptors(info, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER) >
            limits.maxPerStageDescriptorStorageBuffers ||
        count_descriptors(info, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE) >
            limits.maxPerStageDescriptorStorageImages)
        report_fault("a set has more storage buffers or images than the device allows");
    return PLAIN;
}

CREATE_AND_DESTROY(Buffer, (vulkan_object){.is_placeholder = is_creating_context})
CREATE_AND_DESTROY(Image, PLAIN)
CREATE_AND_DESTROY(ImageView,
                   (vulkan_object){.image = info->image, .range = info->subresourceRange})
CREATE_AND_DESTROY(Sampler, PLAIN)
CREATE_AND_DESTROY(DescriptorPool, PLAIN)
CREATE_AND_DESTROY(DescriptorSetLayout, check_set_layout(info))
CREATE_AND_DESTROY(PipelineLayout, PLAIN)
CREATE_AND_DESTROY(ShaderModule,
                   (vulkan_object){.shader = reflect(info->pCode, info->codeSize / 4)})
DESTROY(DestroyPipeline, Pipeline)
DESTROY(FreeMemory, DeviceMemory)

static void check_workgroup(const VkPipelineShaderStageCreateInfo *stage, shader_facts shader)
{
    const uint32_t *constants = stage->pSpecializationInfo->pData;
    const uint32_t most = reported_limits().maxComputeWorkGroupInvocations;
    if (shader.fixed_threads > most || constants[1] > most)
        report_fault("a workgroup has more threads than the device allows");
}

static VkResult recorded_CreateComputePipelines(VkDevice device, VkPipelineCache cache,
                                                uint32_t count,
                                                const VkComputePipelineCreateInfo *info,
                                                const VkAllocationCallbacks *allocator,
                                                VkPipeline *pipeline)
{
    const shader_facts shader = find_vulkan_object(info->stage.module)->shader;
    if (cache != vulkan_recorder.pipeline_cache || count != 1)
        report_fault("libhiz did not make one pipeline with the host's cache");
    check_workgroup(&info->stage, shader);
    recorder.counts.compiles++;
    *pipeline = VK_NULL_HANDLE;
    VkResult result = injected_failure("vkCreateComputePipelines");
    if (result == VK_SUCCESS)
        result = vk.CreateComputePipelines(device, cache, count, info, allocator, pipeline);
    return add_object(result, allocator, *pipeline, destroy_Pipeline,
                      (vulkan_object){.shader = shader});
}

static VkResult recorded_AllocateMemory(VkDevice device, const VkMemoryAllocateInfo *info,
                                        const VkAllocationCallbacks *allocator,
                                        VkDeviceMemory *memory)
{
    if (recorder.quirks.exhausts_every_heap && recorder.failed_call)
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    VkResult result = injected_failure("vkAllocateMemory");
    if (result == VK_SUCCESS)
        result = vk.AllocateMemory(device, info, allocator, memory);
    vulkan_recorder.device_allocations += result == VK_SUCCESS;
    return add_object(result, allocator, *memory, destroy_DeviceMemory,
                      (vulkan_object){.memory_bytes = info->allocationSize});
}

/* clang-format off */
#define FALLIBLE(X) \
    X(MapMemory, (VkDevice a, VkDeviceMemory b, VkDeviceSize c, VkDeviceSize d, VkFlags e, \
                  void **f), (a, b, c, d, e, f)) \
    X(BindBufferMemory, (VkDevice a, VkBuffer b, VkDeviceMemory c, VkDeviceSize d), (a, b, c, d)) \
    X(BindImageMemory, (VkDevice a, VkImage b, VkDeviceMemory c, VkDeviceSize d), (a, b, c, d)) \
    X(AllocateDescriptorSets, (VkDevice a, const VkDescriptorSetAllocateInfo *b, \
                               VkDescriptorSet *c), (a, b, c))

#define FORWARD(name, parameters, arguments) \
    static VkResult recorded_##name parameters { \
        const VkResult failure = injected_failure("vk" #name); \
        return failure ? failure : vk.name arguments; \
    }
#define LIST(name, ...) VULKAN_WRAPPER(name)
#define PAIR(Type) VULKAN_WRAPPER(Create##Type) VULKAN_WRAPPER(Destroy##Type)

FALLIBLE(FORWARD)

const wrapper vulkan_object_wrappers[] = {
    PAIR(Buffer) PAIR(Image) PAIR(ImageView) PAIR(Sampler) PAIR(DescriptorPool)
    PAIR(DescriptorSetLayout) PAIR(PipelineLayout) PAIR(ShaderModule)
    VULKAN_WRAPPER(CreateComputePipelines) VULKAN_WRAPPER(DestroyPipeline)
    VULKAN_WRAPPER(AllocateMemory) VULKAN_WRAPPER(FreeMemory)
    FALLIBLE(LIST) {0}};
/* clang-format on */
