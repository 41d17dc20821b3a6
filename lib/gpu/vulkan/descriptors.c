/* Turns a dispatch's bindings and parameters into a descriptor set. */
#include "lib/gpu/vulkan/vk.h"

#include "lib/gpu/vulkan/spirv.h"

#include <string.h>

enum { BINDING_COUNT = HIZ_SPIRV_IMAGES + 4 };

typedef union {
    VkDescriptorBufferInfo buffer;
    VkDescriptorImageInfo image;
} descriptor;

/* A module may declare more than a dispatch names, and every descriptor must be valid. */
static void describe_bindings(hiz_vk *vk, const hiz_command *command,
                              descriptor descriptors[BINDING_COUNT])
{
    const VkDescriptorBufferInfo zeros = hiz_vk_buffer_info(&(hiz_binding){.buffer = vk->zeros});
    for (int i = 0; i <= HIZ_SPIRV_UNIFORMS; i++)
        descriptors[i].buffer = zeros;
    for (uint32_t i = 0; i < command->binding_count; i++) {
        const hiz_binding *binding = &command->bindings[i];
        if (binding->use == HIZ_USE_SAMPLED)
            descriptors[HIZ_SPIRV_TEXTURES + binding->slot].image = hiz_vk_image_info(vk, binding);
        else if (binding->use == HIZ_USE_IMAGE)
            for (uint32_t at = HIZ_SPIRV_IMAGES + binding->slot; at < BINDING_COUNT; at++)
                descriptors[at].image = hiz_vk_image_info(vk, binding);
        else if (binding->use == HIZ_USE_UNIFORM)
            descriptors[HIZ_SPIRV_UNIFORMS].buffer = hiz_vk_buffer_info(binding);
        else if (binding->use == HIZ_USE_STORAGE && binding->buffer.handle)
            descriptors[HIZ_SPIRV_STORAGE + binding->slot].buffer = hiz_vk_buffer_info(binding);
    }
}

bool hiz_vk_make_set(hiz_vk *vk, const hiz_command *command, VkDescriptorSet *set)
{
    const hiz_vk_pipeline *pipeline = (const hiz_vk_pipeline *)command->dispatch.pipeline;
    hiz_vk_range parameters;
    if (!hiz_vk_take_range(vk, HIZ_MAX_PARAMETER_BYTES, &parameters) ||
        !hiz_vk_take_set(vk, pipeline->set_layout, set))
        return false;
    memcpy(parameters.mapping, command->dispatch.parameters, command->dispatch.parameter_bytes);

    descriptor descriptors[BINDING_COUNT] = {0};
    describe_bindings(vk, command, descriptors);
    descriptors[HIZ_SPIRV_PARAMETERS].buffer =
        (VkDescriptorBufferInfo){parameters.buffer, parameters.offset, HIZ_MAX_PARAMETER_BYTES};

    VkWriteDescriptorSet writes[BINDING_COUNT];
    uint32_t count = 0;
    for (uint32_t binding = 0; binding < BINDING_COUNT; binding++)
        if (pipeline->bindings >> binding & 1)
            writes[count++] =
                (VkWriteDescriptorSet){.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                       .dstSet = *set,
                                       .dstBinding = binding,
                                       .descriptorCount = 1,
                                       .descriptorType = hiz_vk_descriptor_type(binding),
                                       .pImageInfo = &descriptors[binding].image,
                                       .pBufferInfo = &descriptors[binding].buffer};
    vk->fn.UpdateDescriptorSets(vk->device, count, writes, 0, NULL);
    return true;
}
