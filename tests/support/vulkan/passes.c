#include "tests/support/vulkan/passes.h"

enum { MAX_PIPELINES = 64 };

#define STAGES                                                                                     \
    (VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT)

static const VkDescriptorType types[2][2] = {
    {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER},
    {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER}};

typedef struct {
    host_program program;
    uint32_t format, samples; /* of the attachment */
    VkRenderPass render_pass;
    VkPipeline handle;
} host_pipeline;

static VkDescriptorSetLayout set_layouts[2];
static VkPipelineLayout layout;
static host_pipeline pipelines[MAX_PIPELINES];
static size_t pipeline_count;

static void create_layouts(void)
{
    for (int set = 0; set < 2; set++) {
        const VkDescriptorSetLayoutBinding bindings[] = {{0, types[set][0], 1, STAGES, NULL},
                                                         {1, types[set][1], 1, STAGES, NULL}};
        const VkDescriptorSetLayoutCreateInfo info = {
            .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
            .bindingCount = 2,
            .pBindings = bindings};
        assert_vk(vk.CreateDescriptorSetLayout(vulkan.device, &info, NULL, &set_layouts[set]));
    }
    const VkPipelineLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 2,
        .pSetLayouts = set_layouts,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &(VkPushConstantRange){STAGES, 0, PUSH_CONSTANT_BYTES}};
    assert_vk(vk.CreatePipelineLayout(vulkan.device, &info, NULL, &layout));
}

static void destroy_module(void *module)
{
    vk.DestroyShaderModule(vulkan.device, module, NULL);
}

static VkPipelineShaderStageCreateInfo make_stage(VkShaderStageFlagBits stage,
                                                  const spirv_module *spirv,
                                                  const VkSpecializationInfo *constants)
{
    const VkShaderModuleCreateInfo source = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                             .codeSize = spirv->bytes,
                                             .pCode = spirv->words};
    VkPipelineShaderStageCreateInfo info = {.sType =
                                                VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                            .stage = stage,
                                            .pName = "main",
                                            .pSpecializationInfo = constants};
    assert_vk(vk.CreateShaderModule(vulkan.device, &source, NULL, &info.module));
    release_later(destroy_module, info.module);
    return info;
}

static VkImageLayout attachment_layout(uint32_t format)
{
    return format < VK_FORMAT_D16_UNORM ? VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL
                                        : VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
}

static void create_render_pass(host_pipeline *pipeline)
{
    const VkAttachmentReference only = {0, attachment_layout(pipeline->format)};
    const bool is_color = only.layout == VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
    const VkRenderPassCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &(VkAttachmentDescription){.format = pipeline->format,
                                                   .samples = pipeline->samples,
                                                   .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                                   .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                                   .initialLayout = only.layout,
                                                   .finalLayout = only.layout},
        .subpassCount = 1,
        .pSubpasses = &(VkSubpassDescription){.colorAttachmentCount = is_color,
                                              .pColorAttachments = &only,
                                              .pDepthStencilAttachment = is_color ? NULL : &only}};
    assert_vk(vk.CreateRenderPass(vulkan.device, &info, NULL, &pipeline->render_pass));
}

static void create_graphics_pipeline(host_pipeline *pipeline, const VkSpecializationInfo *constants)
{
    const host_program *program = &pipeline->program;
    VkPipelineShaderStageCreateInfo stages[2] = {
        make_stage(VK_SHADER_STAGE_VERTEX_BIT, program->vertex, constants)};
    if (program->fragment)
        stages[1] = make_stage(VK_SHADER_STAGE_FRAGMENT_BIT, program->fragment, constants);
    create_render_pass(pipeline);
    const VkPipelineVertexInputStateCreateInfo input = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    const VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = program->draws_points ? VK_PRIMITIVE_TOPOLOGY_POINT_LIST
                                          : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP};
    const VkPipelineViewportStateCreateInfo viewport = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .scissorCount = 1};
    const VkPipelineRasterizationStateCreateInfo rasterization = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo multisample = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = pipeline->samples};
    const VkPipelineDepthStencilStateCreateInfo depth = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = VK_TRUE,
        .depthWriteEnable = VK_TRUE,
        .depthCompareOp = VK_COMPARE_OP_ALWAYS};
    const VkPipelineColorBlendStateCreateInfo blend = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = pipeline->format < VK_FORMAT_D16_UNORM,
        .pAttachments =
            &(VkPipelineColorBlendAttachmentState){.colorWriteMask = VK_COLOR_COMPONENT_R_BIT}};
    const VkPipelineDynamicStateCreateInfo dynamic = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
        .dynamicStateCount = 2,
        .pDynamicStates = (VkDynamicState[]){VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR}};
    const VkGraphicsPipelineCreateInfo info = {.sType =
                                                   VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                               .stageCount = program->fragment ? 2 : 1,
                                               .pStages = stages,
                                               .pVertexInputState = &input,
                                               .pInputAssemblyState = &assembly,
                                               .pViewportState = &viewport,
                                               .pRasterizationState = &rasterization,
                                               .pMultisampleState = &multisample,
                                               .pDepthStencilState = &depth,
                                               .pColorBlendState = &blend,
                                               .pDynamicState = &dynamic,
                                               .layout = layout,
                                               .renderPass = pipeline->render_pass};
    assert_vk(vk.CreateGraphicsPipelines(vulkan.device, VK_NULL_HANDLE, 1, &info, NULL,
                                         &pipeline->handle));
}

static void create_pipeline(host_pipeline *pipeline)
{
    const VkSpecializationInfo constants = {2, (VkSpecializationMapEntry[]){{0, 0, 4}, {1, 4, 4}},
                                            sizeof pipeline->program.specialization,
                                            pipeline->program.specialization};
    if (!pipeline->program.compute) {
        create_graphics_pipeline(pipeline, &constants);
        return;
    }
    const VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = make_stage(VK_SHADER_STAGE_COMPUTE_BIT, pipeline->program.compute, &constants),
        .layout = layout};
    assert_vk(vk.CreateComputePipelines(vulkan.device, VK_NULL_HANDLE, 1, &info, NULL,
                                        &pipeline->handle));
}

static bool is_same_program(const host_program *a, const host_program *b)
{
    return a->compute == b->compute && a->vertex == b->vertex && a->fragment == b->fragment &&
           a->specialization[0] == b->specialization[0] &&
           a->specialization[1] == b->specialization[1] && a->draws_points == b->draws_points;
}

static const host_pipeline *find_pipeline(host_pipeline wanted)
{
    for (const host_pipeline *old = pipelines; old < pipelines + pipeline_count; old++)
        if (is_same_program(&old->program, &wanted.program) && old->format == wanted.format &&
            old->samples == wanted.samples)
            return old;
    assert_true(pipeline_count < MAX_PIPELINES);
    if (!layout)
        create_layouts();
    create_pipeline(&wanted);
    pipelines[pipeline_count] = wanted;
    return &pipelines[pipeline_count++];
}

void destroy_host_pipelines(void)
{
    for (size_t i = 0; i < pipeline_count; i++) {
        vk.DestroyPipeline(vulkan.device, pipelines[i].handle, NULL);
        vk.DestroyRenderPass(vulkan.device, pipelines[i].render_pass, NULL);
    }
    vk.DestroyPipelineLayout(vulkan.device, layout, NULL);
    for (int set = 0; set < 2; set++)
        vk.DestroyDescriptorSetLayout(vulkan.device, set_layouts[set], NULL);
}

static void destroy_pool(void *pool)
{
    vk.DestroyDescriptorPool(vulkan.device, pool, NULL);
}

static void make_sets(VkDescriptorSet sets[2])
{
    const VkDescriptorPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets = 2,
        .poolSizeCount = 3,
        .pPoolSizes =
            (VkDescriptorPoolSize[]){{types[0][0], 2}, {types[1][0], 1}, {types[1][1], 1}}};
    VkDescriptorSetAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                        .descriptorSetCount = 2,
                                        .pSetLayouts = set_layouts};
    assert_vk(vk.CreateDescriptorPool(vulkan.device, &pool, NULL, &info.descriptorPool));
    release_later(destroy_pool, info.descriptorPool);
    assert_vk(vk.AllocateDescriptorSets(vulkan.device, &info, sets));
}

static void bind_pass(VkCommandBuffer commands, const host_pass *pass, VkPipeline pipeline)
{
    const VkPipelineBindPoint point =
        pass->program.compute ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS;
    const hiz_vulkan_bindings bound = pass->bound ? *pass->bound : (hiz_vulkan_bindings){0};
    const VkBuffer buffers[] = {pass->input, pass->output ? pass->output : pass->input,
                                VK_NULL_HANDLE, bound.uniforms};
    const uint32_t set_count = pass->bound ? 2 : 1;
    VkDescriptorSet sets[2];
    make_sets(sets);
    for (uint32_t i = 0; i < 2 * set_count; i++) {
        const VkWriteDescriptorSet write = {
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstSet = sets[i / 2],
            .dstBinding = i % 2,
            .descriptorCount = 1,
            .descriptorType = types[i / 2][i % 2],
            .pImageInfo = &(VkDescriptorImageInfo){bound.sampler, bound.storage, bound.layout},
            .pBufferInfo = &(VkDescriptorBufferInfo){buffers[i], 0, VK_WHOLE_SIZE}};
        vk.UpdateDescriptorSets(vulkan.device, 1, &write, 0, NULL);
    }
    vk.CmdBindPipeline(commands, point, pipeline);
    vk.CmdBindDescriptorSets(commands, point, layout, 0, set_count, sets, 0, NULL);
    vk.CmdPushConstants(commands, layout, STAGES, 0, PUSH_CONSTANT_BYTES, pass->push_constants);
}

void record_dispatch(VkCommandBuffer commands, const host_pass *pass, uint32_t workgroups)
{
    bind_pass(commands, pass, find_pipeline((host_pipeline){.program = pass->program})->handle);
    vk.CmdDispatch(commands, workgroups, 1, 1);
}

static void destroy_framebuffer(void *framebuffer)
{
    vk.DestroyFramebuffer(vulkan.device, framebuffer, NULL);
}

void record_draw(VkCommandBuffer commands, const host_pass *pass, vulkan_image *target,
                 host_draw draw)
{
    const hiz_depth_source *shape = &target->source;
    const host_pipeline *pipeline = find_pipeline(
        (host_pipeline){pass->program, shape->vulkan_format,
                        .samples = shape->vulkan_samples ? shape->vulkan_samples : 1});
    const VkFramebufferCreateInfo framebuffer = {
        .sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
        .renderPass = pipeline->render_pass,
        .attachmentCount = 1,
        .pAttachments = &(VkImageView){make_layer_view(target, draw.layer)},
        .width = shape->vulkan_width,
        .height = shape->vulkan_height,
        .layers = 1};
    VkRenderPassBeginInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                  .renderPass = pipeline->render_pass,
                                  .renderArea.extent = {framebuffer.width, framebuffer.height},
                                  .clearValueCount = 1,
                                  .pClearValues = &(VkClearValue){.depthStencil = {1, 0}}};
    assert_vk(vk.CreateFramebuffer(vulkan.device, &framebuffer, NULL, &info.framebuffer));
    release_later(destroy_framebuffer, info.framebuffer);

    const VkViewport whole = {0, 0, (float)framebuffer.width, (float)framebuffer.height, 0, 1};
    change_layout(commands, target, attachment_layout(shape->vulkan_format));
    vk.CmdBeginRenderPass(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
    bind_pass(commands, pass, pipeline->handle);
    vk.CmdSetViewport(commands, 0, 1, draw.viewport ? draw.viewport : &whole);
    vk.CmdSetScissor(commands, 0, 1, &info.renderArea);
    vk.CmdDraw(commands, draw.vertices, draw.instances, 0, 0);
    vk.CmdEndRenderPass(commands);
}
