/* The library's own images, and the host's depth. */
#include "lib/gpu/vulkan/vk.h"

#include <string.h>

/* These come from Vulkan 1.2 and 1.3, and from the extensions before those. */
enum {
    LAYOUT_DEPTH_READ_ONLY = 1000241001,
    LAYOUT_READ_ONLY = 1000314000,
    LAYOUT_FEEDBACK_LOOP = 1000339000
};

static bool can_be_sampled(uint32_t layout)
{
    return layout == VK_IMAGE_LAYOUT_GENERAL ||
           layout == VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL ||
           layout == VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL ||
           layout == VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_STENCIL_ATTACHMENT_OPTIMAL ||
           layout == LAYOUT_DEPTH_READ_ONLY || layout == LAYOUT_READ_ONLY ||
           layout == LAYOUT_FEEDBACK_LOOP;
}

static hiz_status read_format(hiz_gpu *gpu, uint32_t given, hiz_host_depth *depth)
{
    static const struct {
        VkFormat given;
        hiz_format format;
        uint32_t depth_bits;
        bool is_float;
    } formats[] = {{VK_FORMAT_R32_SFLOAT, HIZ_FORMAT_R32F, 0, true},
                   {VK_FORMAT_D16_UNORM, HIZ_FORMAT_D16, 16, false},
                   {VK_FORMAT_D16_UNORM_S8_UINT, HIZ_FORMAT_D16, 16, false},
                   {VK_FORMAT_X8_D24_UNORM_PACK32, HIZ_FORMAT_D24, 24, false},
                   {VK_FORMAT_D24_UNORM_S8_UINT, HIZ_FORMAT_D24S8, 24, false},
                   {VK_FORMAT_D32_SFLOAT, HIZ_FORMAT_D32F, 32, true},
                   {VK_FORMAT_D32_SFLOAT_S8_UINT, HIZ_FORMAT_D32FS8, 32, true}};
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        if (formats[i].given == given) {
            depth->texture.desc.format = formats[i].format;
            depth->depth_bits = formats[i].depth_bits;
            depth->is_float = formats[i].is_float;
            return HIZ_OK;
        }
    }
    return HIZ_FAIL(gpu, HIZ_ERROR_INVALID,
                    "source.vulkan_format is %u; give a depth format or VK_FORMAT_R32_SFLOAT",
                    given);
}

static hiz_status read_shape(hiz_gpu *gpu, const hiz_depth_source *source, hiz_texture_desc *desc)
{
    uint32_t kind = source->kind, samples = source->vulkan_samples;
    bool is_multisampled = kind == HIZ_SOURCE_TEXTURE_2D_MULTISAMPLE ||
                           kind == HIZ_SOURCE_TEXTURE_2D_MULTISAMPLE_ARRAY;
    bool is_cube = kind == HIZ_SOURCE_TEXTURE_CUBE_MAP || kind == HIZ_SOURCE_TEXTURE_CUBE_MAP_ARRAY;
    bool is_array = kind == HIZ_SOURCE_TEXTURE_2D_ARRAY ||
                    kind == HIZ_SOURCE_TEXTURE_CUBE_MAP_ARRAY ||
                    kind == HIZ_SOURCE_TEXTURE_2D_MULTISAMPLE_ARRAY;
    uint32_t least_layers = is_cube ? 6 : 1;
    uint32_t layers = source->vulkan_layers ? source->vulkan_layers : least_layers;
    HIZ_REQUIRE(gpu, source->vulkan_width && source->vulkan_height,
                "source.vulkan_width and vulkan_height are %ux%u; give the image's size",
                source->vulkan_width, source->vulkan_height);
    HIZ_REQUIRE(
        gpu,
        is_multisampled ? samples >= 2 && samples <= 64 && !(samples & (samples - 1))
                        : samples <= 1,
        "source.vulkan_samples is %u, which does not suit source.kind; every sample must be "
        "read, so give the image's count and its kind",
        samples);
    HIZ_REQUIRE(gpu, is_array ? layers % least_layers == 0 : layers == least_layers,
                "source.vulkan_layers is %u, which does not suit source.kind", layers);
    if (kind == HIZ_SOURCE_TEXTURE_CUBE_MAP_ARRAY && !gpu->limits.has_cube_arrays)
        return HIZ_FAIL(gpu, HIZ_ERROR_UNSUPPORTED,
                        "source.kind is a cube map array, which needs imageCubeArray among the "
                        "enabled_features; give a 2D array view instead");
    *desc = (hiz_texture_desc){.kind = kind,
                               .usage = HIZ_TEXTURE_IMPORTED,
                               .width = source->vulkan_width,
                               .height = source->vulkan_height,
                               .layers = layers,
                               .levels = 1,
                               .samples = is_multisampled ? samples : 0};
    return HIZ_OK;
}

hiz_status hiz_vk_import_depth(hiz_gpu *gpu, const hiz_depth_source *source, hiz_host_depth *depth)
{
    HIZ_REQUIRE(gpu, !source->name && source->kind < HIZ_SOURCE_RENDERBUFFER,
                "source.%s is OpenGL's, but this is a Vulkan context; give a vulkan_view",
                source->name ? "name" : "kind");
    HIZ_REQUIRE(gpu, source->vulkan_view, "source.vulkan_view is 0; give the depth's VkImageView");
    HIZ_REQUIRE(gpu, can_be_sampled(source->vulkan_layout),
                "source.vulkan_layout is %u; put the image into a layout that can be sampled, such "
                "as VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL",
                source->vulkan_layout);
    depth->texture = (hiz_texture){.handle = source->vulkan_view, .layout = source->vulkan_layout};
    HIZ_TRY(read_shape(gpu, source, &depth->texture.desc));
    return read_format(gpu, source->vulkan_format, depth);
}

static VkImageAspectFlags aspects_of(hiz_format format)
{
    bool has_stencil = format == HIZ_FORMAT_D24S8 || format == HIZ_FORMAT_D32FS8;
    return format < HIZ_FORMAT_D16
               ? VK_IMAGE_ASPECT_COLOR_BIT
               : VK_IMAGE_ASPECT_DEPTH_BIT | (has_stencil ? VK_IMAGE_ASPECT_STENCIL_BIT : 0);
}

static bool create_image(hiz_vk *vk, const hiz_texture_desc *desc, hiz_vk_resource *resource)
{
    bool is_color = aspects_of(desc->format) == VK_IMAGE_ASPECT_COLOR_BIT;
    const VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = hiz_vk_format(desc->format),
        .extent = {desc->width, desc->height, 1},
        .mipLevels = desc->levels,
        .arrayLayers = desc->layers,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                 (is_color ? VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT : 0)};
    VkImage image = VK_NULL_HANDLE;
    if (!hiz_vk_succeeded(vk, vk->fn.CreateImage(vk->device, &info, vk->allocator, &image)))
        return false;
    resource->image = image;
    resource->whole =
        (VkImageSubresourceRange){aspects_of(desc->format), 0, desc->levels, 0, desc->layers};
    return hiz_vk_allocate(vk, resource, HIZ_VK_DEVICE);
}

static bool create_views(hiz_vk *vk, const hiz_texture_desc *desc, hiz_vk_resource *resource)
{
    VkImageViewCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                  .image = resource->image,
                                  .viewType = desc->kind == HIZ_SOURCE_TEXTURE_2D
                                                  ? VK_IMAGE_VIEW_TYPE_2D
                                                  : VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                                  .format = hiz_vk_format(desc->format),
                                  .subresourceRange = resource->whole};
    info.subresourceRange.aspectMask &= ~(VkImageAspectFlags)VK_IMAGE_ASPECT_STENCIL_BIT;
    for (uint32_t i = 0; i < resource->view_count; i++) {
        VkImageView view = VK_NULL_HANDLE;
        if (!hiz_vk_succeeded(vk, vk->fn.CreateImageView(vk->device, &info, vk->allocator, &view)))
            return false;
        resource->views[i] = view;
        info.viewType = VK_IMAGE_VIEW_TYPE_2D;
        info.subresourceRange = (VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT,
                                                          i / desc->layers, 1, i % desc->layers, 1};
    }
    return true;
}

bool hiz_vk_create_texture(hiz_gpu *gpu, hiz_texture *texture, const char *label)
{
    (void)label;
    hiz_vk *vk = hiz_vk_of(gpu);
    const hiz_texture_desc *desc = &texture->desc;
    uint32_t parts = desc->usage == HIZ_TEXTURE_EXPORTED ? desc->levels * desc->layers : 0;
    hiz_vk_resource *resource =
        hiz_vk_reserve_steps(vk, 1) ? hiz_vk_new_resource(vk, 1 + parts) : NULL;
    if (!resource || !create_image(vk, desc, resource) || !create_views(vk, desc, resource)) {
        hiz_vk_destroy_unused(vk, resource);
        return false;
    }
    hiz_vk_add_step(vk, (hiz_vk_step){.to = resource});
    texture->handle = (uintptr_t)resource;
    return true;
}

void hiz_vk_release_texture(hiz_gpu *gpu, const hiz_texture *texture)
{
    hiz_vk_release(hiz_vk_of(gpu), hiz_vk_resource_of(texture->handle));
    hiz_vk_collect_garbage(hiz_vk_of(gpu));
}

hiz_depth_source hiz_vk_describe_source(const hiz_texture *texture)
{
    return (hiz_depth_source){.struct_size = sizeof(hiz_depth_source),
                              .vulkan_view =
                                  (uint64_t)hiz_vk_resource_of(texture->handle)->views[0],
                              .vulkan_layout = VK_IMAGE_LAYOUT_GENERAL,
                              .vulkan_format = hiz_vk_format(texture->desc.format),
                              .vulkan_width = texture->desc.width,
                              .vulkan_height = texture->desc.height};
}

VkDescriptorImageInfo hiz_vk_image_info(const hiz_vk *vk, const hiz_binding *binding)
{
    const hiz_texture *texture = &binding->texture;
    VkDescriptorImageInfo info = {.sampler = vk->sampler, .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
    if (texture->desc.usage == HIZ_TEXTURE_IMPORTED) {
        memcpy(&info.imageView, &texture->handle, sizeof texture->handle);
        info.imageLayout = texture->layout;
        return info;
    }
    bool is_part = binding->use == HIZ_USE_IMAGE && binding->layer != HIZ_ALL_LAYERS;
    uint32_t view = is_part ? 1 + binding->level * texture->desc.layers + binding->layer : 0;
    info.imageView = hiz_vk_resource_of(texture->handle)->views[view];
    return info;
}
