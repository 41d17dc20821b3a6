#include "tests/support/vulkan/mirrors.h"

#include "tests/support/draw.h"
#include "tests/support/vulkan/depth.h"

#include <string.h>

enum { MAX_BUFFERS = 64 };

typedef struct {
    GLuint name;
    size_t bytes;
    vulkan_buffer on_device, before, after;
} buffer_mirror;

static struct {
    buffer_mirror buffers[MAX_BUFFERS];
    size_t buffer_count;
    vulkan_image depth; /* a call has at most one source */
    bool is_downloaded;
} mirrors;

void forget_mirrors(void)
{
    mirrors.buffer_count = 0;
    mirrors.depth.handle = VK_NULL_HANDLE;
    mirrors.is_downloaded = false;
}

static void record_copy(VkCommandBuffer commands, vulkan_buffer from, vulkan_buffer to)
{
    vk.CmdCopyBuffer(commands, from.handle, to.handle, 1,
                     &(VkBufferCopy){.size = to.array.vulkan_size});
}

static const buffer_mirror *find_mirror(VkCommandBuffer commands, GLuint name)
{
    for (size_t i = 0; i < mirrors.buffer_count; i++)
        if (mirrors.buffers[i].name == name)
            return &mirrors.buffers[i];
    assert_true(mirrors.buffer_count < MAX_BUFFERS);
    GLint64 size = 0;
    glGetNamedBufferParameteri64v(name, GL_BUFFER_SIZE, &size);
    /* Vulkan has no empty buffers. One byte is also too small for any element. */
    const size_t bytes = size ? size : 1;
    buffer_mirror *mirror = &mirrors.buffers[mirrors.buffer_count++];
    *mirror = (buffer_mirror){name, size, make_device_buffer(bytes),
                              make_mapped_buffer(NULL, bytes), make_mapped_buffer(NULL, bytes)};
    glGetNamedBufferSubData(name, 0, size, mirror->before.mapping);
    record_copy(commands, mirror->before, mirror->on_device);
    return mirror;
}

void mirror_array(VkCommandBuffer commands, hiz_array *array)
{
    if (!glIsBuffer(array->buffer))
        return;
    const hiz_array *whole = &find_mirror(commands, array->buffer)->on_device.array;
    array->buffer = 0;
    array->vulkan_buffer = whole->vulkan_buffer;
    array->vulkan_size = whole->vulkan_size;
}

/* The validation layers object to this change of layout if the library has made one of its own. */
void record_mirror_downloads(VkCommandBuffer commands)
{
    for (size_t i = 0; i < mirrors.buffer_count; i++)
        record_copy(commands, mirrors.buffers[i].on_device, mirrors.buffers[i].after);
    if (mirrors.depth.handle)
        change_layout(commands, &mirrors.depth, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    mirrors.is_downloaded = true;
}

void update_gl_buffers(void)
{
    for (size_t i = 0; mirrors.is_downloaded && i < mirrors.buffer_count; i++) {
        const buffer_mirror *mirror = &mirrors.buffers[i];
        if (memcmp(mirror->before.mapping, mirror->after.mapping, mirror->bytes) != 0)
            glNamedBufferSubData(mirror->name, 0, mirror->bytes, mirror->after.mapping);
    }
}

static VkFormat vulkan_format_of(GLenum format)
{
    switch (format) {
    case GL_R32F:
        return VK_FORMAT_R32_SFLOAT;
    case GL_DEPTH_COMPONENT16:
        return VK_FORMAT_D16_UNORM;
    case GL_DEPTH_COMPONENT24:
        return VK_FORMAT_X8_D24_UNORM_PACK32;
    case GL_DEPTH24_STENCIL8:
        return VK_FORMAT_D24_UNORM_S8_UINT;
    case GL_DEPTH_COMPONENT32F:
        return VK_FORMAT_D32_SFLOAT;
    case GL_DEPTH32F_STENCIL8:
        return VK_FORMAT_D32_SFLOAT_S8_UINT;
    default:
        return VK_FORMAT_UNDEFINED;
    }
}

static GLenum target_of(uint32_t kind)
{
    static const GLenum targets[] = {GL_TEXTURE_2D,
                                     GL_TEXTURE_2D,
                                     GL_TEXTURE_2D_ARRAY,
                                     GL_TEXTURE_2D_MULTISAMPLE,
                                     GL_TEXTURE_2D_MULTISAMPLE_ARRAY,
                                     GL_TEXTURE_CUBE_MAP,
                                     GL_TEXTURE_CUBE_MAP_ARRAY};
    return kind < COUNT_OF(targets) ? targets[kind] : GL_NONE;
}

static uint32_t level_parameter(GLuint texture, GLenum name)
{
    GLint value = 0;
    glGetTextureLevelParameteriv(texture, 0, name, &value);
    return value;
}

static vulkan_buffer read_depths(GLuint texture, const hiz_depth_source *shape)
{
    const uint32_t width = shape->vulkan_width, height = shape->vulkan_height;
    const uint32_t pictures =
        shape->vulkan_layers * (shape->vulkan_samples ? shape->vulkan_samples : 1);
    const size_t bytes = sizeof(float) * width * height * pictures;
    if (shape->vulkan_samples)
        return make_mapped_buffer(
            read_texture(target_of(shape->kind), texture, width, height, pictures, 1)->depths,
            bytes);
    const vulkan_buffer depths = make_mapped_buffer(NULL, bytes);
    glGetTextureImage(texture, 0,
                      shape->vulkan_format == VK_FORMAT_R32_SFLOAT ? GL_RED : GL_DEPTH_COMPONENT,
                      GL_FLOAT, bytes, depths.mapping);
    return depths;
}

void mirror_source(VkCommandBuffer commands, hiz_depth_source *source)
{
    const GLuint texture = source->name;
    GLint target = 0;
    if (glIsTexture(texture))
        glGetTextureParameteriv(texture, GL_TEXTURE_TARGET, &target);
    if (!target || (GLenum)target != target_of(source->kind))
        return;
    hiz_depth_source shape = *source;
    shape.name = 0;
    shape.vulkan_format = vulkan_format_of(level_parameter(texture, GL_TEXTURE_INTERNAL_FORMAT));
    shape.vulkan_width = level_parameter(texture, GL_TEXTURE_WIDTH);
    shape.vulkan_height = level_parameter(texture, GL_TEXTURE_HEIGHT);
    shape.vulkan_layers =
        target == GL_TEXTURE_CUBE_MAP ? 6 : level_parameter(texture, GL_TEXTURE_DEPTH);
    shape.vulkan_samples = level_parameter(texture, GL_TEXTURE_SAMPLES);
    if (!shape.vulkan_format || !shape.vulkan_width)
        return;
    mirrors.depth = make_vulkan_image(shape);
    record_depth_upload(commands, &mirrors.depth, read_depths(texture, &shape));
    mirrors.depth.source.struct_size = source->struct_size;
    *source = mirrors.depth.source;
}
