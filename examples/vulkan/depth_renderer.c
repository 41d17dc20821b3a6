#include "examples/vulkan/depth_renderer.h"

#include <err.h>
#include <sys/param.h>

extern const uint32_t depth_vert[];
extern const size_t depth_vert_bytes;

/* These are the locations in depth.vert. Each has a vertex buffer of its own. */
enum { POSITION, INSTANCE_INDEX, ATTRIBUTES };

#define ATTACHMENT_LAYOUT VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL

static void create_framebuffer(depth_renderer *painter)
{
    const VkAttachmentDescription depth = {.format = VULKAN_DEPTH_FORMAT,
                                           .samples = VK_SAMPLE_COUNT_1_BIT,
                                           .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
                                           .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                           .initialLayout = ATTACHMENT_LAYOUT,
                                           .finalLayout = ATTACHMENT_LAYOUT};
    const VkSubpassDescription subpass = {.pDepthStencilAttachment =
                                              &(VkAttachmentReference){0, ATTACHMENT_LAYOUT}};
    const VkRenderPassCreateInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                         .attachmentCount = 1,
                                         .pAttachments = &depth,
                                         .subpassCount = 1,
                                         .pSubpasses = &subpass};
    VkDevice device = painter->vk->device;
    REQUIRE_VULKAN(vkCreateRenderPass(device, &pass, NULL, &painter->pass));
    const VkFramebufferCreateInfo framebuffer = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                                 .renderPass = painter->pass,
                                                 .attachmentCount = 1,
                                                 .pAttachments = &painter->depth.view,
                                                 .width = painter->depth.size.width,
                                                 .height = painter->depth.size.height,
                                                 .layers = 1};
    REQUIRE_VULKAN(vkCreateFramebuffer(device, &framebuffer, NULL, &painter->framebuffer));
}

static void create_descriptor_set(depth_renderer *painter)
{
    VkDevice device = painter->vk->device;
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    const VkDescriptorSetLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = 1,
        .pBindings = &(VkDescriptorSetLayoutBinding){0, type, 1, VK_SHADER_STAGE_VERTEX_BIT, NULL}};
    REQUIRE_VULKAN(vkCreateDescriptorSetLayout(device, &layout, NULL, &painter->set_layout));
    const VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = 1,
                                             .poolSizeCount = 1,
                                             .pPoolSizes = &(VkDescriptorPoolSize){type, 1}};
    REQUIRE_VULKAN(vkCreateDescriptorPool(device, &pool, NULL, &painter->descriptors));
    const VkDescriptorSetAllocateInfo set = {.sType =
                                                 VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                             .descriptorPool = painter->descriptors,
                                             .descriptorSetCount = 1,
                                             .pSetLayouts = &painter->set_layout};
    REQUIRE_VULKAN(vkAllocateDescriptorSets(device, &set, &painter->set));
    const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                        .dstSet = painter->set,
                                        .descriptorCount = 1,
                                        .descriptorType = type,
                                        .pBufferInfo = &(VkDescriptorBufferInfo){
                                            painter->scene->instances.handle, 0, VK_WHOLE_SIZE}};
    vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
}

static void create_pipeline_layout(depth_renderer *painter)
{
    const VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                             .setLayoutCount = 1,
                                             .pSetLayouts = &painter->set_layout,
                                             .pushConstantRangeCount = 1,
                                             .pPushConstantRanges = &(VkPushConstantRange){
                                                 VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(mat4s)}};
    REQUIRE_VULKAN(vkCreatePipelineLayout(painter->vk->device, &info, NULL, &painter->layout));
}

static const VkPipelineVertexInputStateCreateInfo vertex_input = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
    .vertexBindingDescriptionCount = ATTRIBUTES,
    .pVertexBindingDescriptions =
        (const VkVertexInputBindingDescription[]){
            {POSITION, sizeof(scene_vertex), VK_VERTEX_INPUT_RATE_VERTEX},
            {INSTANCE_INDEX, sizeof(uint32_t), VK_VERTEX_INPUT_RATE_INSTANCE}},
    .vertexAttributeDescriptionCount = ATTRIBUTES,
    .pVertexAttributeDescriptions = (const VkVertexInputAttributeDescription[]){
        {POSITION, POSITION, VK_FORMAT_R32G32B32_SFLOAT, offsetof(scene_vertex, position)},
        {INSTANCE_INDEX, INSTANCE_INDEX, VK_FORMAT_R32_UINT, 0}}};
static const VkPipelineInputAssemblyStateCreateInfo triangles = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
    .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
static const VkPipelineRasterizationStateCreateInfo two_sided = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
static const VkPipelineMultisampleStateCreateInfo one_sample = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
    .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
static const VkPipelineDepthStencilStateCreateInfo nearest_wins = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
    .depthTestEnable = VK_TRUE,
    .depthWriteEnable = VK_TRUE,
    .depthCompareOp = VK_COMPARE_OP_LESS};

static void create_pipeline(depth_renderer *painter)
{
    VkDevice device = painter->vk->device;
    const VkShaderModuleCreateInfo code = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                           .codeSize = depth_vert_bytes,
                                           .pCode = depth_vert};
    VkPipelineShaderStageCreateInfo stage = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = VK_SHADER_STAGE_VERTEX_BIT,
        .pName = "main"};
    REQUIRE_VULKAN(vkCreateShaderModule(device, &code, NULL, &stage.module));

    const float width = (float)painter->depth.size.width,
                height = (float)painter->depth.size.height;
    const VkPipelineViewportStateCreateInfo viewport = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .pViewports = &(VkViewport){0, height, width, -height, 0, 1},
        .scissorCount = 1,
        .pScissors = &(VkRect2D){.extent = painter->depth.size}};
    const VkGraphicsPipelineCreateInfo info = {.sType =
                                                   VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                               .stageCount = 1,
                                               .pStages = &stage,
                                               .pVertexInputState = &vertex_input,
                                               .pInputAssemblyState = &triangles,
                                               .pViewportState = &viewport,
                                               .pRasterizationState = &two_sided,
                                               .pMultisampleState = &one_sample,
                                               .pDepthStencilState = &nearest_wins,
                                               .layout = painter->layout,
                                               .renderPass = painter->pass};
    REQUIRE_VULKAN(
        vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &painter->pipeline));
    vkDestroyShaderModule(device, stage.module, NULL);
}

depth_renderer depth_renderer_create(const vulkan_device *vk, const scene_buffers *buffers,
                                     VkExtent2D size)
{
    if (!vk->features.drawIndirectFirstInstance)
        errx(EXIT_FAILURE, "this device lacks drawIndirectFirstInstance, which the draws need");
    const uint32_t most = vk->properties.limits.maxStorageBufferRange / sizeof(scene_instance);
    if (buffers->instance_count > most)
        errx(EXIT_FAILURE, "the scene has %u instances, but this device's storage buffers hold %u",
             buffers->instance_count, most);
    depth_renderer painter = {vk, buffers, .depth = vulkan_depth_create(vk, size, NULL)};
    create_framebuffer(&painter);
    create_descriptor_set(&painter);
    create_pipeline_layout(&painter);
    create_pipeline(&painter);
    return painter;
}

void depth_renderer_destroy(const depth_renderer *painter)
{
    VkDevice device = painter->vk->device;
    vkDestroyPipeline(device, painter->pipeline, NULL);
    vkDestroyPipelineLayout(device, painter->layout, NULL);
    vkDestroyDescriptorPool(device, painter->descriptors, NULL);
    vkDestroyDescriptorSetLayout(device, painter->set_layout, NULL);
    vkDestroyFramebuffer(device, painter->framebuffer, NULL);
    vkDestroyRenderPass(device, painter->pass, NULL);
    vulkan_depth_destroy(painter->vk, &painter->depth);
}

/* A device without multiDrawIndirect takes one command at a time. */
static void draw_indirect(const vulkan_device *vk, VkCommandBuffer commands,
                          const vulkan_buffer *draws)
{
    const VkDeviceSize stride = sizeof(VkDrawIndexedIndirectCommand), count = draws->size / stride;
    const VkDeviceSize most = vk->properties.limits.maxDrawIndirectCount;
    for (VkDeviceSize first = 0; first < count; first += most)
        vkCmdDrawIndexedIndirect(commands, draws->handle, first * stride, MIN(count - first, most),
                                 stride);
}

void depth_renderer_draw(depth_renderer *painter, VkCommandBuffer commands, depth_start start,
                         mat4s world_to_clip, const batches *drawn)
{
    vulkan_depth_transition(commands, &painter->depth, ATTACHMENT_LAYOUT);
    const VkRenderPassBeginInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                        .renderPass = painter->pass,
                                        .framebuffer = painter->framebuffer,
                                        .renderArea.extent = painter->depth.size};
    vkCmdBeginRenderPass(commands, &pass, VK_SUBPASS_CONTENTS_INLINE);
    const VkClearAttachment farthest = {VK_IMAGE_ASPECT_DEPTH_BIT,
                                        .clearValue.depthStencil = {1, 0}};
    if (start == CLEAR_DEPTH)
        vkCmdClearAttachments(commands, 1, &farthest, 1, &(VkClearRect){pass.renderArea, 0, 1});

    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, painter->pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, painter->layout, 0, 1,
                            &painter->set, 0, NULL);
    vkCmdPushConstants(commands, painter->layout, VK_SHADER_STAGE_VERTEX_BIT, 0,
                       sizeof world_to_clip, &world_to_clip);
    vkCmdBindVertexBuffers(commands, 0, ATTRIBUTES,
                           (VkBuffer[]){painter->scene->vertices.handle, drawn->instances.handle},
                           (VkDeviceSize[ATTRIBUTES]){0});
    vkCmdBindIndexBuffer(commands, painter->scene->indices.handle, 0, VK_INDEX_TYPE_UINT32);
    draw_indirect(painter->vk, commands, &drawn->commands);
    vkCmdEndRenderPass(commands);
}
