/* Makes a kernel's variant from its SPIR-V module. */
#include "lib/gpu/vulkan/vk.h"

#include "lib/gpu/vulkan/spirv.h"

#include <stdlib.h>

VkDescriptorType hiz_vk_descriptor_type(uint32_t binding)
{
    return binding < HIZ_SPIRV_UNIFORMS   ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
           : binding < HIZ_SPIRV_TEXTURES ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
           : binding < HIZ_SPIRV_IMAGES   ? VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER
                                          : VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
}

static VkResult create_layouts(hiz_vk *vk, hiz_vk_pipeline *pipeline)
{
    VkDescriptorSetLayoutBinding bindings[32];
    VkDescriptorSetLayoutCreateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .pBindings = bindings};
    for (uint32_t binding = 0; binding < 32; binding++)
        if (pipeline->bindings >> binding & 1)
            bindings[set.bindingCount++] = (VkDescriptorSetLayoutBinding){
                binding, hiz_vk_descriptor_type(binding), 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    VkDescriptorSetLayout set_layout = VK_NULL_HANDLE;
    VkResult result =
        vk->fn.CreateDescriptorSetLayout(vk->device, &set, vk->allocator, &set_layout);
    if (result != VK_SUCCESS)
        return result;
    pipeline->set_layout = set_layout;

    const VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                             .setLayoutCount = 1,
                                             .pSetLayouts = &set_layout};
    VkPipelineLayout layout = VK_NULL_HANDLE;
    result = vk->fn.CreatePipelineLayout(vk->device, &info, vk->allocator, &layout);
    pipeline->layout = result == VK_SUCCESS ? layout : VK_NULL_HANDLE;
    return result;
}

static VkResult compile(hiz_vk *vk, const hiz_spirv *spirv, hiz_vk_pipeline *pipeline)
{
    uint32_t *words = malloc(spirv->word_count * sizeof *words);
    if (!words)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    hiz_unpack_spirv(spirv, words);
    const VkShaderModuleCreateInfo source = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                             .codeSize = spirv->word_count * sizeof(uint32_t),
                                             .pCode = words};
    VkShaderModule module = VK_NULL_HANDLE;
    VkResult result = vk->fn.CreateShaderModule(vk->device, &source, vk->allocator, &module);
    free(words);
    if (result != VK_SUCCESS)
        return result;

    const uint32_t constants[] = {pipeline->pipeline.variant, vk->gpu.limits.workgroup_size};
    const VkSpecializationMapEntry entries[] = {
        {HIZ_SPIRV_VARIANT_ID, 0, sizeof(uint32_t)},
        {HIZ_SPIRV_WORKGROUP_SIZE_ID, sizeof(uint32_t), sizeof(uint32_t)}};
    const VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = module,
                  .pName = "main",
                  .pSpecializationInfo =
                      &(VkSpecializationInfo){2, entries, sizeof constants, constants}},
        .layout = pipeline->layout};
    result = vk->fn.CreateComputePipelines(vk->device, vk->pipeline_cache, 1, &info, vk->allocator,
                                           &pipeline->handle);
    vk->fn.DestroyShaderModule(vk->device, module, vk->allocator);
    return result;
}

hiz_status hiz_vk_start_pipeline(hiz_gpu *gpu, hiz_pipeline *pipeline)
{
    hiz_vk *vk = hiz_vk_of(gpu);
    hiz_vk_pipeline *own = (hiz_vk_pipeline *)pipeline;
    const hiz_spirv *spirv = hiz_find_spirv(&pipeline->kernel, pipeline->variant, &gpu->limits);
    if (!spirv)
        return HIZ_FAIL(gpu, HIZ_ERROR_UNSUPPORTED, "libhiz has no SPIR-V for %s, variant %u",
                        pipeline->kernel.label, pipeline->variant);
    own->bindings = spirv->bindings;
    VkResult result = create_layouts(vk, own);
    if (result == VK_SUCCESS)
        result = compile(vk, spirv, own);
    if (hiz_vk_succeeded(vk, result))
        return HIZ_OK;
    bool lacks_memory =
        result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY;
    return HIZ_FAIL(gpu, lacks_memory ? HIZ_ERROR_MEMORY : HIZ_ERROR_DRIVER,
                    "%s the shader %s, variant %u: VkResult %d",
                    lacks_memory ? "out of memory for" : "the driver rejected",
                    pipeline->kernel.label, pipeline->variant, result);
}

/* Vulkan has compiled it by now. */
hiz_status hiz_vk_await_pipeline(hiz_gpu *gpu, hiz_pipeline *pipeline)
{
    (void)gpu;
    (void)pipeline;
    return HIZ_OK;
}

void hiz_vk_release_pipeline(hiz_gpu *gpu, hiz_pipeline *pipeline)
{
    hiz_vk *vk = hiz_vk_of(gpu);
    const hiz_vk_pipeline *own = (hiz_vk_pipeline *)pipeline;
    vk->fn.DestroyPipeline(vk->device, own->handle, vk->allocator);
    vk->fn.DestroyPipelineLayout(vk->device, own->layout, vk->allocator);
    vk->fn.DestroyDescriptorSetLayout(vk->device, own->set_layout, vk->allocator);
}
