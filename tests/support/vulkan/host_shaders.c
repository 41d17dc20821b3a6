#include "tests/support/vulkan/host_shaders.h"

#include "tests/support/vulkan/bridge.h"

#define HIZ_GLSL_VERSION_ONLY
#include "include/hiz.glsl"

#include <string.h>

enum { WORKGROUP_SIZE = 32 };

const uint32_t compiled_glsl_version = HIZ_GLSL_VERSION;

hiz_vulkan_bindings pyramid_bindings(hiz_pyramid *pyramid)
{
    hiz_vulkan_bindings bound = {sizeof bound, .glsl_version = HIZ_GLSL_VERSION};
    assert_ok(hiz_vulkan_pyramid_bindings(pyramid, &bound));
    return bound;
}

static void draw_answers(VkCommandBuffer commands, const host_pass *pass, uint32_t count)
{
    vulkan_image row = make_vulkan_image((hiz_depth_source){
        .vulkan_format = VK_FORMAT_R32_UINT, .vulkan_width = MAX_GLSL_OBJECTS, .vulkan_height = 1});
    const VkBufferImageCopy drawn = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                     .imageExtent = {count, 1, 1}};
    record_draw(commands, pass, &row, (host_draw){.vertices = count, .instances = 1});
    change_layout(commands, &row, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    vk.CmdCopyImageToBuffer(commands, row.handle, row.source.vulkan_layout, pass->output, 1,
                            &drawn);
}

const uint32_t *ask_hiz_glsl(const hiz_vulkan_bindings *bound, glsl_question question,
                             const box *objects, uint32_t count)
{
    assert_in_range(count, 1, MAX_GLSL_OBJECTS);
    const vulkan_buffer answers = make_mapped_buffer(NULL, count * sizeof(uint32_t));
    host_pass pass = {{.specialization = {question.function, question.stage == GL_FRAGMENT_SHADER}},
                      make_mapped_buffer(objects, count * sizeof *objects).handle,
                      answers.handle,
                      .bound = bound};
    memcpy(pass.push_constants, &question.arguments, sizeof question.arguments);
    VkCommandBuffer commands = begin_bridged_recording(fixture.context);
    if (question.stage == GL_COMPUTE_SHADER) {
        pass.program.compute = question.is_stale ? &spirv_stale_answers_comp : &spirv_answers_comp;
        record_dispatch(commands, &pass, (count + WORKGROUP_SIZE - 1) / WORKGROUP_SIZE);
    } else {
        pass.program.vertex = &spirv_answers_vert;
        pass.program.fragment = &spirv_answers_frag;
        pass.program.draws_points = true;
        draw_answers(commands, &pass, count);
    }
    run_bridged_recording();
    return answers.mapping;
}

image *copy_mipmap(hiz_pyramid *pyramid, uint32_t width, uint32_t height)
{
    const hiz_pyramid_info info = pyramid_info(pyramid);
    hiz_vulkan_bindings bound = {.struct_size = sizeof bound};
    assert_ok(hiz_vulkan_pyramid_bindings(pyramid, &bound));
    const vulkan_buffer texels =
        make_mapped_buffer(NULL, 2 * sizeof(float) * width * height * info.view_count);
    image *levels = scratch(info.mipmap_levels, sizeof *levels);
    VkCommandBuffer commands = begin_bridged_recording(fixture.context);
    vulkan_image mipmap = {
        {.vulkan_layout = bound.layout}, bound.mipmap, VK_IMAGE_ASPECT_COLOR_BIT};
    change_layout(commands, &mipmap, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    for (uint32_t level = 0, first = 0; level < info.mipmap_levels; level++) {
        const VkBufferImageCopy region = {
            .bufferOffset = first * sizeof(float),
            .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, info.view_count},
            .imageExtent = {width, height, 1}};
        vk.CmdCopyImageToBuffer(commands, bound.mipmap, mipmap.source.vulkan_layout, texels.handle,
                                1, &region);
        levels[level] = (image){width, height * info.view_count, (float *)texels.mapping + first};
        first += width * height * info.view_count;
        width = width > 1 ? width / 2 : 1;
        height = height > 1 ? height / 2 : 1;
    }
    change_layout(commands, &mipmap, bound.layout);
    run_bridged_recording();
    return levels;
}
