/* Records libhiz into QRhi's command buffer. QRhi has no indirect draws, so the results come back
 * to the CPU within the frame. */
#ifndef EXAMPLES_HOSTS_QT_CULLER_HPP
#define EXAMPLES_HOSTS_QT_CULLER_HPP

#include "qt_renderer.hpp"

#include <QVulkanDeviceFunctions>
#include <QtGui/private/qrhivulkan_p.h>

#include <hiz.hpp>
#include <hiz_vulkan.h>

class QtCuller
{
public:
    QtCuller(QVulkanInstance &instance, QRhi &rhi, QRhiTexture &depth)
        : rhi(rhi), depth(depth),
          native(*static_cast<const QRhiVulkanNativeHandles *>(rhi.nativeHandles())),
          vk(*instance.deviceFunctions(native.dev)), context(join_device(instance)),
          /* QRhi's clipSpaceCorrMatrix() flips y within the matrix, which needs no flag. */
          pyramid(context.create_pyramid(
              {uint32_t(depth.pixelSize().width()),
               uint32_t(depth.pixelSize().height()),
               {hiz::Depth::standard, hiz::Clip::zero_to_one, hiz::MatrixLayout::column_major}}))
    {
        const VkImageViewCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                            .image = image(),
                                            .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                            .format = format,
                                            .subresourceRange = whole_image};
        if (vk.vkCreateImageView(native.dev, &info, nullptr, &view) != VK_SUCCESS)
            qFatal("cannot create a view of the depth");
    }

    QtCuller(const QtCuller &) = delete;
    QtCuller &operator=(const QtCuller &) = delete;

    ~QtCuller() { vk.vkDestroyImageView(native.dev, view, nullptr); }

    /* Call this between two passes. It lists the boxes that the depth so far does not hide. */
    std::vector<uint32_t> visible(QRhiCommandBuffer &commands, const QMatrix4x4 &world_to_clip,
                                  const std::vector<Box> &boxes)
    {
        commands.beginExternal();
        record(static_cast<const QRhiVulkanCommandBufferNativeHandles *>(commands.nativeHandles())
                   ->commandBuffer,
               world_to_clip, boxes);
        commands.endExternal();

        /* QRhi submits the frame so far, waits for it, and goes on in a new command buffer. */
        if (rhi.finish() != QRhi::FrameOpSuccess)
            qFatal("QRhi cannot finish its commands");
        require(hiz_vulkan_finished(context.get(), serial));
        const hiz::Ticket ticket = pyramid.finish();
        require(ticket);
        return {ticket.indices.begin(), ticket.indices.end()};
    }

private:
    static constexpr VkFormat format = VK_FORMAT_D32_SFLOAT;
    static constexpr VkImageSubresourceRange whole_image = {VK_IMAGE_ASPECT_DEPTH_BIT, 0, 1, 0, 1};

    static void require(const hiz::Result &result)
    {
        if (!result)
            qFatal("%s", result.message());
    }

    void require(hiz_status status) const
    {
        if (status != HIZ_OK)
            qFatal("%s", hiz_context_message(context.get()));
    }

    hiz::Context join_device(QVulkanInstance &instance) const
    {
        char message[512] = "";
        const hiz_vulkan_desc desc = {
            .struct_size = sizeof desc,
            .queue_family = uint32_t(native.gfxQueueFamilyIdx),
            .get_instance_proc_addr = reinterpret_cast<PFN_vkGetInstanceProcAddr>(
                instance.getInstanceProcAddr("vkGetInstanceProcAddr")),
            .instance = instance.vkInstance(),
            .physical_device = native.physDev,
            .device = native.dev,
            .message = message,
            .message_size = sizeof message};
        hiz_context *created = nullptr;
        if (hiz_vulkan_context_create(&desc, &created) != HIZ_OK)
            qFatal("%s", message);
        return hiz::Context::adopt(created);
    }

    VkImage image() const { return reinterpret_cast<VkImage>(depth.nativeTexture().object); }

    void transition(VkCommandBuffer commands, VkImageLayout from, VkImageLayout to) const
    {
        const VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                              .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                              .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT |
                                                               VK_ACCESS_MEMORY_WRITE_BIT,
                                              .oldLayout = from,
                                              .newLayout = to,
                                              .image = image(),
                                              .subresourceRange = whole_image};
        vk.vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr, 0, nullptr, 1,
                                &barrier);
    }

    /* QRhi keeps track of the depth's layout, so this puts it back. */
    void record(VkCommandBuffer commands, const QMatrix4x4 &world_to_clip,
                const std::vector<Box> &boxes)
    {
        const auto drawn = VkImageLayout(depth.nativeTexture().layout);
        const VkImageLayout sampled = VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL;
        transition(commands, drawn, sampled);
        require(hiz_vulkan_begin(context.get(), commands, ++serial));
        require(pyramid.rebuild({.source = {.vulkan_view = view,
                                            .vulkan_layout = sampled,
                                            .vulkan_format = format,
                                            .vulkan_width = uint32_t(depth.pixelSize().width()),
                                            .vulkan_height = uint32_t(depth.pixelSize().height())},
                                 .world_to_clip = world_to_clip.constData()}));
        require(pyramid.start({.objects = {.bounds = boxes}}));
        require(hiz_vulkan_end(context.get()));
        transition(commands, sampled, drawn);
    }

    QRhi &rhi;
    QRhiTexture &depth;
    const QRhiVulkanNativeHandles native;
    QVulkanDeviceFunctions &vk;
    hiz::Context context;
    hiz::Pyramid pyramid;
    VkImageView view = VK_NULL_HANDLE;
    uint64_t serial = 0;
};

#endif
