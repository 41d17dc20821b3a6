#include "tests/support/vulkan/depth.h"

#include "tests/support/vulkan/passes.h"

#include <math.h>
#include <string.h>

static void convert_in_place(VkFormat format, char *texels, size_t count)
{
    const bool has_16_bits = format == VK_FORMAT_D16_UNORM;
    const bool has_24_bits =
        format == VK_FORMAT_X8_D24_UNORM_PACK32 || format == VK_FORMAT_D24_UNORM_S8_UINT;
    for (size_t i = 0; i < count && (has_16_bits || has_24_bits); i++) {
        float depth;
        memcpy(&depth, texels + 4 * i, sizeof depth);
        if (has_16_bits)
            memcpy(texels + 2 * i, &(uint16_t){(uint16_t)lround(depth * 65535.0)}, 2);
        else
            memcpy(texels + 4 * i, &(uint32_t){(uint32_t)lround(depth * 16777215.0)}, 4);
    }
}

static void copy_pixels(VkCommandBuffer commands, vulkan_image *image, vulkan_buffer depths)
{
    const hiz_depth_source *shape = &image->source;
    const VkBufferImageCopy all = {
        .imageSubresource = {image->aspects & ~VK_IMAGE_ASPECT_STENCIL_BIT, 0, 0,
                             shape->vulkan_layers},
        .imageExtent = {shape->vulkan_width, shape->vulkan_height, 1}};
    convert_in_place(shape->vulkan_format, depths.mapping,
                     depths.array.vulkan_size / sizeof(float));
    change_layout(commands, image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vk.CmdCopyBufferToImage(commands, depths.handle, image->handle, shape->vulkan_layout, 1, &all);
}

/* Vulkan cannot copy to a multisampled image. */
static void draw_samples(VkCommandBuffer commands, vulkan_image *image, vulkan_buffer depths)
{
    static const float corners[][4] = {{-1, -1, 0, 1}, {3, -1, 0, 1}, {-1, 3, 0, 1}};
    const hiz_depth_source *shape = &image->source;
    const bool is_color = image->aspects == VK_IMAGE_ASPECT_COLOR_BIT;
    host_pass pass = {
        {.vertex = &spirv_positions_vert,
         .fragment = is_color ? &spirv_color_samples_frag : &spirv_depth_samples_frag},
        make_mapped_buffer(corners, sizeof corners).handle,
        depths.handle,
        .push_constants = {shape->vulkan_width, shape->vulkan_height}};
    for (uint32_t layer = 0; layer < shape->vulkan_layers; layer++) {
        pass.push_constants[2] = layer * shape->vulkan_samples;
        record_draw(commands, &pass, image, (host_draw){layer, 3, shape->vulkan_samples, NULL});
    }
}

void record_depth_upload(VkCommandBuffer commands, vulkan_image *image, vulkan_buffer depths)
{
    static const VkImageLayout layouts[] = {VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
                                            VK_IMAGE_LAYOUT_GENERAL,
                                            VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL};
    static unsigned turn;
    if (image->source.vulkan_samples)
        draw_samples(commands, image, depths);
    else
        copy_pixels(commands, image, depths);
    const unsigned choices = image->aspects == VK_IMAGE_ASPECT_COLOR_BIT ? 2 : 3;
    change_layout(commands, image, layouts[turn++ % choices]);
}
