/* The library's own textures, and what can be learnt about the host's. */
#include "lib/gl/gl.h"

/* From the compatibility profile, where it can send depth to alpha. */
#define GL_DEPTH_TEXTURE_MODE 0x884B

static uint32_t level_parameter(hiz_gl *gl, GLenum target, GLenum parameter)
{
    GLint value = 0;
    gl->fn.GetTexLevelParameteriv(target, 0, parameter, &value);
    return value;
}

static bool is_multisampled(GLenum target)
{
    return target == GL_TEXTURE_2D_MULTISAMPLE || target == GL_TEXTURE_2D_MULTISAMPLE_ARRAY;
}

static bool allocate(hiz_gl *gl, const hiz_gl_texture_shape *shape)
{
    GLenum target = shape->target;
    if (is_multisampled(target)) {
        gl->fn.TexStorage2DMultisample(target, shape->samples, shape->format, shape->width,
                                       shape->height, GL_TRUE);
        return level_parameter(gl, target, GL_TEXTURE_SAMPLES) == shape->samples;
    }
    if (target == GL_TEXTURE_2D)
        gl->fn.TexStorage2D(target, shape->levels, shape->format, shape->width, shape->height);
    else
        gl->fn.TexStorage3D(target, shape->levels, shape->format, shape->width, shape->height,
                            shape->layers);
    gl->fn.TexParameteri(target, GL_TEXTURE_MIN_FILTER,
                         shape->levels > 1 ? GL_NEAREST_MIPMAP_NEAREST : GL_NEAREST);
    gl->fn.TexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    gl->fn.TexParameteri(target, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->fn.TexParameteri(target, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return level_parameter(gl, target, GL_TEXTURE_WIDTH) == shape->width;
}

bool hiz_gl_texture_create(hiz_gl *gl, hiz_gl_texture_shape shape, const char *label,
                           hiz_gl_texture *texture)
{
    *texture = (hiz_gl_texture){.shape = shape};
    gl->fn.GenTextures(1, &texture->name);
    if (texture->name) {
        hiz_gl_bind_texture(gl, 0, shape.target, texture->name);
        hiz_gl_label(gl, GL_TEXTURE, texture->name, label);
        if (allocate(gl, &shape))
            return true;
    }
    hiz_gl_texture_destroy(gl, texture);
    return false;
}

void hiz_gl_texture_destroy(hiz_gl *gl, hiz_gl_texture *texture)
{
    if (texture->name)
        gl->fn.DeleteTextures(1, &texture->name);
    *texture = (hiz_gl_texture){0};
}

uint64_t hiz_gl_texture_bytes(const hiz_gl_texture *texture)
{
    const hiz_gl_texture_shape *shape = &texture->shape;
    uint64_t texels = 0;
    for (uint32_t level = 0; level < shape->levels; level++) {
        uint64_t width = shape->width >> level, height = shape->height >> level;
        texels += (width ? width : 1) * (height ? height : 1);
    }
    uint64_t texel_bytes = shape->format == GL_DEPTH_COMPONENT16   ? 2
                           : shape->format == GL_DEPTH32F_STENCIL8 ? 8
                           : shape->format == GL_RGBA32UI          ? 16
                                                                   : 4;
    return texels * texel_bytes * shape->layers * (shape->samples ? shape->samples : 1);
}

void hiz_gl_texture_write(hiz_gl *gl, const hiz_gl_texture *texture, const uint32_t rectangle[4],
                          uint32_t row_texels, const void *data)
{
    static const GLenum zeroed[] = {GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS,
                                    GL_UNPACK_SKIP_IMAGES, GL_UNPACK_IMAGE_HEIGHT};
    hiz_gl_bind_buffer(gl, GL_PIXEL_UNPACK_BUFFER, 0);
    for (size_t i = 0; i < sizeof zeroed / sizeof *zeroed; i++)
        hiz_gl_set_pixel_store(gl, zeroed[i], 0);
    if (!gl->limits.is_es)
        hiz_gl_set_pixel_store(gl, GL_UNPACK_SWAP_BYTES, GL_FALSE);
    hiz_gl_set_pixel_store(gl, GL_UNPACK_ALIGNMENT, 4);
    hiz_gl_set_pixel_store(gl, GL_UNPACK_ROW_LENGTH, (GLint)row_texels);

    const hiz_gl_texture_shape *shape = &texture->shape;
    GLenum format = shape->format == GL_R32F ? GL_RED : GL_RED_INTEGER;
    GLenum type = shape->format == GL_R32F ? GL_FLOAT : GL_UNSIGNED_INT;
    hiz_gl_bind_texture(gl, 0, shape->target, texture->name);
    if (shape->target == GL_TEXTURE_2D)
        gl->fn.TexSubImage2D(shape->target, 0, rectangle[0], rectangle[1], rectangle[2],
                             rectangle[3], format, type, data);
    else
        gl->fn.TexSubImage3D(shape->target, 0, rectangle[0], rectangle[1], 0, rectangle[2],
                             rectangle[3], shape->layers, format, type, data);
}

static bool has_six_like_faces(hiz_gl *gl)
{
    const GLenum first = GL_TEXTURE_CUBE_MAP_POSITIVE_X;
    for (GLenum face = first + 1; face < first + 6; face++)
        if (level_parameter(gl, face, GL_TEXTURE_WIDTH) !=
                level_parameter(gl, first, GL_TEXTURE_WIDTH) ||
            level_parameter(gl, face, GL_TEXTURE_INTERNAL_FORMAT) !=
                level_parameter(gl, first, GL_TEXTURE_INTERNAL_FORMAT))
            return false;
    return true;
}

hiz_gl_finding hiz_gl_inspect_texture(hiz_gl *gl, GLenum target, GLuint name, hiz_gl_depth *depth)
{
    if (!gl->fn.IsTexture(name))
        return HIZ_GL_UNKNOWN_NAME;
    if (!hiz_gl_try_texture(gl, target, name))
        return HIZ_GL_OTHER_TARGET;

    bool is_cube = target == GL_TEXTURE_CUBE_MAP;
    bool is_flat = target == GL_TEXTURE_2D || target == GL_TEXTURE_2D_MULTISAMPLE;
    GLenum image = is_cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X : target;
    GLenum format = level_parameter(gl, image, GL_TEXTURE_INTERNAL_FORMAT);
    *depth = (hiz_gl_depth){
        .width = level_parameter(gl, image, GL_TEXTURE_WIDTH),
        .height = level_parameter(gl, image, GL_TEXTURE_HEIGHT),
        .layers = is_flat   ? 1
                  : is_cube ? 6
                            : level_parameter(gl, image, GL_TEXTURE_DEPTH),
        .samples = is_multisampled(target) ? level_parameter(gl, image, GL_TEXTURE_SAMPLES) : 0,
        .depth_bits = level_parameter(gl, image, GL_TEXTURE_DEPTH_SIZE),
        .is_float =
            format == GL_R32F || level_parameter(gl, image, GL_TEXTURE_DEPTH_TYPE) == GL_FLOAT,
        .has_stencil = format == GL_DEPTH24_STENCIL8 || format == GL_DEPTH32F_STENCIL8 ||
                       format == GL_DEPTH_STENCIL || format == GL_DEPTH32F_STENCIL8_NV};
    if (depth->width == 0 || depth->height == 0 || (is_cube && !has_six_like_faces(gl)))
        return HIZ_GL_INCOMPLETE;
    return depth->depth_bits || format == GL_R32F ? HIZ_GL_FOUND : HIZ_GL_NOT_DEPTH;
}

void hiz_gl_expose_depth(hiz_gl *gl, GLenum target, GLuint name, const hiz_gl_depth *depth)
{
    hiz_gl_set_texture_parameter(gl, target, name, GL_TEXTURE_SWIZZLE_R, GL_RED);
    if (!is_multisampled(target))
        hiz_gl_set_texture_parameter(gl, target, name, GL_TEXTURE_BASE_LEVEL, 0);
    if (depth->has_stencil && gl->limits.has_stencil_mode)
        hiz_gl_set_texture_parameter(gl, target, name, GL_DEPTH_STENCIL_TEXTURE_MODE,
                                     GL_DEPTH_COMPONENT);
    if (depth->depth_bits && gl->limits.is_compatibility) {
        GLint mode = 0;
        gl->fn.GetTexParameteriv(target, GL_DEPTH_TEXTURE_MODE, &mode);
        if (mode == GL_ALPHA)
            hiz_gl_set_texture_parameter(gl, target, name, GL_DEPTH_TEXTURE_MODE, GL_RED);
    }
}
