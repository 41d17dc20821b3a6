/* The library's own textures, and how kernels are given any texture. */
#include "lib/gpu/gl/gl.h"

/* From the compatibility profile, where it can send depth to alpha. */
#define GL_DEPTH_TEXTURE_MODE 0x884B

GLenum hiz_gl_target(uint32_t kind)
{
    static const GLenum targets[] = {
        [HIZ_SOURCE_TEXTURE_2D] = GL_TEXTURE_2D,
        [HIZ_SOURCE_TEXTURE_2D_ARRAY] = GL_TEXTURE_2D_ARRAY,
        [HIZ_SOURCE_TEXTURE_2D_MULTISAMPLE] = GL_TEXTURE_2D_MULTISAMPLE,
        [HIZ_SOURCE_TEXTURE_2D_MULTISAMPLE_ARRAY] = GL_TEXTURE_2D_MULTISAMPLE_ARRAY,
        [HIZ_SOURCE_TEXTURE_CUBE_MAP] = GL_TEXTURE_CUBE_MAP,
        [HIZ_SOURCE_TEXTURE_CUBE_MAP_ARRAY] = GL_TEXTURE_CUBE_MAP_ARRAY};
    return targets[kind];
}

GLenum hiz_gl_format(hiz_format format)
{
    static const GLenum formats[] = {[HIZ_FORMAT_R32F] = GL_R32F,
                                     [HIZ_FORMAT_R32UI] = GL_R32UI,
                                     [HIZ_FORMAT_RGBA32UI] = GL_RGBA32UI,
                                     [HIZ_FORMAT_D16] = GL_DEPTH_COMPONENT16,
                                     [HIZ_FORMAT_D24] = GL_DEPTH_COMPONENT24,
                                     [HIZ_FORMAT_D24S8] = GL_DEPTH24_STENCIL8,
                                     [HIZ_FORMAT_D32] = GL_DEPTH_COMPONENT32,
                                     [HIZ_FORMAT_D32F] = GL_DEPTH_COMPONENT32F,
                                     [HIZ_FORMAT_D32FS8] = GL_DEPTH32F_STENCIL8};
    return formats[format];
}

uint32_t hiz_gl_level_parameter(hiz_gl *gl, GLenum target, GLenum parameter)
{
    GLint value = 0;
    gl->fn.GetTexLevelParameteriv(target, 0, parameter, &value);
    return value;
}

/* False if the memory is not there, or the driver chose another number of samples. */
static bool allocate_storage(hiz_gl *gl, GLenum target, const hiz_texture_desc *desc)
{
    GLenum format = hiz_gl_format(desc->format);
    if (desc->samples) {
        gl->fn.TexStorage2DMultisample(target, desc->samples, format, desc->width, desc->height,
                                       GL_TRUE);
        return hiz_gl_level_parameter(gl, target, GL_TEXTURE_SAMPLES) == desc->samples;
    }
    if (target == GL_TEXTURE_2D)
        gl->fn.TexStorage2D(target, desc->levels, format, desc->width, desc->height);
    else
        gl->fn.TexStorage3D(target, desc->levels, format, desc->width, desc->height, desc->layers);
    gl->fn.TexParameteri(target, GL_TEXTURE_MIN_FILTER,
                         desc->levels > 1 ? GL_NEAREST_MIPMAP_NEAREST : GL_NEAREST);
    gl->fn.TexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    gl->fn.TexParameteri(target, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->fn.TexParameteri(target, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return hiz_gl_level_parameter(gl, target, GL_TEXTURE_WIDTH) == desc->width;
}

bool hiz_gl_create_texture(hiz_gpu *gpu, hiz_texture *texture, const char *label)
{
    hiz_gl *gl = hiz_gl_of(gpu);
    GLenum target = hiz_gl_target(texture->desc.kind);
    GLuint name = 0;
    gl->fn.GenTextures(1, &name);
    if (!name)
        return false;
    texture->handle = name;
    hiz_gl_bind_texture(gl, 0, target, name);
    hiz_gl_label(gl, GL_TEXTURE, name, label);
    if (allocate_storage(gl, target, &texture->desc))
        return true;
    hiz_gl_release_texture(gpu, texture);
    return false;
}

void hiz_gl_release_texture(hiz_gpu *gpu, const hiz_texture *texture)
{
    hiz_gl *gl = hiz_gl_of(gpu);
    hiz_gl_restore(gl); /* first, because a saved binding may name this texture */
    gl->fn.DeleteTextures(1, &(GLuint){texture->handle});
}

void hiz_gl_write_texture(hiz_gl *gl, const hiz_command *command)
{
    static const GLenum zeroed[] = {GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS,
                                    GL_UNPACK_SKIP_IMAGES, GL_UNPACK_IMAGE_HEIGHT};
    hiz_gl_bind_buffer(gl, GL_PIXEL_UNPACK_BUFFER, 0);
    for (size_t i = 0; i < sizeof zeroed / sizeof *zeroed; i++)
        hiz_gl_set_pixel_store(gl, zeroed[i], 0);
    if (!gl->gpu.limits.is_es)
        hiz_gl_set_pixel_store(gl, GL_UNPACK_SWAP_BYTES, GL_FALSE);
    hiz_gl_set_pixel_store(gl, GL_UNPACK_ALIGNMENT, 4);
    hiz_gl_set_pixel_store(gl, GL_UNPACK_ROW_LENGTH, (GLint)command->write.row_texels);

    const hiz_texture *texture = &command->bindings[0].texture;
    const uint32_t *rectangle = command->write.rectangle;
    bool is_float = texture->desc.format == HIZ_FORMAT_R32F;
    GLenum target = hiz_gl_target(texture->desc.kind);
    GLenum format = is_float ? GL_RED : GL_RED_INTEGER,
           type = is_float ? GL_FLOAT : GL_UNSIGNED_INT;
    hiz_gl_bind_texture(gl, 0, target, texture->handle);
    if (target == GL_TEXTURE_2D)
        gl->fn.TexSubImage2D(target, 0, rectangle[0], rectangle[1], rectangle[2], rectangle[3],
                             format, type, command->write.texels);
    else
        gl->fn.TexSubImage3D(target, 0, rectangle[0], rectangle[1], 0, rectangle[2], rectangle[3],
                             texture->desc.layers, format, type, command->write.texels);
}

/* A sampler object cannot override these settings of the host's texture. */
static void expose_depth(hiz_gl *gl, GLuint unit, const hiz_texture *texture)
{
    GLenum target = hiz_gl_target(texture->desc.kind);
    GLuint name = texture->handle;
    hiz_format format = texture->desc.format;
    hiz_gl_set_texture_parameter(gl, unit, target, name, GL_TEXTURE_SWIZZLE_R, GL_RED);
    if (target != GL_TEXTURE_2D_MULTISAMPLE && target != GL_TEXTURE_2D_MULTISAMPLE_ARRAY)
        hiz_gl_set_texture_parameter(gl, unit, target, name, GL_TEXTURE_BASE_LEVEL, 0);
    if ((format == HIZ_FORMAT_D24S8 || format == HIZ_FORMAT_D32FS8) &&
        gl->features.has_stencil_mode)
        hiz_gl_set_texture_parameter(gl, unit, target, name, GL_DEPTH_STENCIL_TEXTURE_MODE,
                                     GL_DEPTH_COMPONENT);
    if (format != HIZ_FORMAT_R32F && gl->features.is_compatibility) {
        GLint mode = 0;
        gl->fn.GetTexParameteriv(target, GL_DEPTH_TEXTURE_MODE, &mode);
        if (mode == GL_ALPHA)
            hiz_gl_set_texture_parameter(gl, unit, target, name, GL_DEPTH_TEXTURE_MODE, GL_RED);
    }
}

void hiz_gl_bind_sampled(hiz_gl *gl, GLuint unit, const hiz_texture *texture)
{
    hiz_gl_bind_texture(gl, unit, hiz_gl_target(texture->desc.kind), texture->handle);
    if (texture->desc.usage == HIZ_TEXTURE_IMPORTED)
        expose_depth(gl, unit, texture);
    hiz_gl_bind_sampler(gl, unit);
}
