/* Checks the texture, renderbuffer or framebuffer that a host names, and finds its format. */
#include "lib/gpu/gl/gl.h"

typedef enum { FOUND, UNKNOWN_NAME, OTHER_TARGET, INCOMPLETE, NOT_DEPTH } finding;

/* Picks the format of a texture that a blit from this depth needs. */
static finding set_format(hiz_host_depth *depth, uint32_t bits, bool is_float, bool has_stencil)
{
    hiz_format *format = &depth->texture.desc.format;
    if (is_float)
        *format = !bits ? HIZ_FORMAT_R32F : has_stencil ? HIZ_FORMAT_D32FS8 : HIZ_FORMAT_D32F;
    else if (bits > 16 && bits <= 24)
        *format = has_stencil ? HIZ_FORMAT_D24S8 : HIZ_FORMAT_D24;
    else
        *format = bits <= 16 ? HIZ_FORMAT_D16 : HIZ_FORMAT_D32;
    depth->depth_bits = bits;
    depth->is_float = is_float;
    return bits ? FOUND : NOT_DEPTH;
}

static bool has_six_like_faces(hiz_gl *gl)
{
    const GLenum first = GL_TEXTURE_CUBE_MAP_POSITIVE_X;
    for (GLenum face = first + 1; face < first + 6; face++)
        if (hiz_gl_level_parameter(gl, face, GL_TEXTURE_WIDTH) !=
                hiz_gl_level_parameter(gl, first, GL_TEXTURE_WIDTH) ||
            hiz_gl_level_parameter(gl, face, GL_TEXTURE_INTERNAL_FORMAT) !=
                hiz_gl_level_parameter(gl, first, GL_TEXTURE_INTERNAL_FORMAT))
            return false;
    return true;
}

static finding inspect_texture(hiz_gl *gl, GLuint name, hiz_host_depth *depth)
{
    hiz_texture_desc *desc = &depth->texture.desc;
    GLenum target = hiz_gl_target(desc->kind);
    if (!gl->fn.IsTexture(name))
        return UNKNOWN_NAME;
    if (!hiz_gl_try_texture(gl, target, name))
        return OTHER_TARGET;

    bool is_cube = target == GL_TEXTURE_CUBE_MAP;
    GLenum image = is_cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X : target;
    desc->width = hiz_gl_level_parameter(gl, image, GL_TEXTURE_WIDTH);
    desc->height = hiz_gl_level_parameter(gl, image, GL_TEXTURE_HEIGHT);
    if (target != GL_TEXTURE_2D && target != GL_TEXTURE_2D_MULTISAMPLE)
        desc->layers = is_cube ? 6 : hiz_gl_level_parameter(gl, image, GL_TEXTURE_DEPTH);
    if (target == GL_TEXTURE_2D_MULTISAMPLE || target == GL_TEXTURE_2D_MULTISAMPLE_ARRAY)
        desc->samples = hiz_gl_level_parameter(gl, image, GL_TEXTURE_SAMPLES);
    if (desc->width == 0 || desc->height == 0 || (is_cube && !has_six_like_faces(gl)))
        return INCOMPLETE;

    GLenum format = hiz_gl_level_parameter(gl, image, GL_TEXTURE_INTERNAL_FORMAT);
    if (format == GL_R32F) {
        set_format(depth, 0, true, false);
        return FOUND;
    }
    return set_format(depth, hiz_gl_level_parameter(gl, image, GL_TEXTURE_DEPTH_SIZE),
                      hiz_gl_level_parameter(gl, image, GL_TEXTURE_DEPTH_TYPE) == GL_FLOAT,
                      format == GL_DEPTH24_STENCIL8 || format == GL_DEPTH32F_STENCIL8 ||
                          format == GL_DEPTH_STENCIL || format == GL_DEPTH32F_STENCIL8_NV);
}

static uint32_t renderbuffer_parameter(hiz_gl *gl, GLenum parameter)
{
    GLint value = 0;
    gl->fn.GetRenderbufferParameteriv(GL_RENDERBUFFER, parameter, &value);
    return value;
}

static finding inspect_renderbuffer(hiz_gl *gl, GLuint name, hiz_host_depth *depth)
{
    hiz_texture_desc *desc = &depth->texture.desc;
    if (!gl->fn.IsRenderbuffer(name))
        return UNKNOWN_NAME;
    hiz_gl_bind_renderbuffer(gl, name);
    desc->width = renderbuffer_parameter(gl, GL_RENDERBUFFER_WIDTH);
    desc->height = renderbuffer_parameter(gl, GL_RENDERBUFFER_HEIGHT);
    desc->samples = renderbuffer_parameter(gl, GL_RENDERBUFFER_SAMPLES);
    if (desc->width == 0 || desc->height == 0)
        return INCOMPLETE;
    GLenum format = renderbuffer_parameter(gl, GL_RENDERBUFFER_INTERNAL_FORMAT);
    return set_format(depth, renderbuffer_parameter(gl, GL_RENDERBUFFER_DEPTH_SIZE),
                      format == GL_DEPTH_COMPONENT32F || format == GL_DEPTH32F_STENCIL8 ||
                          format == GL_DEPTH_COMPONENT32F_NV || format == GL_DEPTH32F_STENCIL8_NV,
                      renderbuffer_parameter(gl, GL_RENDERBUFFER_STENCIL_SIZE) > 0);
}

static uint32_t attachment_parameter(hiz_gl *gl, GLenum attachment, GLenum parameter)
{
    GLint value = 0;
    gl->fn.GetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, attachment, parameter, &value);
    return value;
}

static finding inspect_framebuffer(hiz_gl *gl, GLuint name, hiz_host_depth *depth)
{
    if (name && !gl->fn.IsFramebuffer(name))
        return UNKNOWN_NAME;
    hiz_gl_bind_framebuffer(gl, GL_DRAW_FRAMEBUFFER, name);
    if (!hiz_gl_is_complete(gl, GL_DRAW_FRAMEBUFFER))
        return INCOMPLETE;
    GLenum at = name ? GL_DEPTH_ATTACHMENT : GL_DEPTH, stencil_at = name ? at : GL_STENCIL;
    GLenum type = attachment_parameter(gl, at, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE);
    if (type == GL_NONE)
        return NOT_DEPTH;
    if (name && type == GL_RENDERBUFFER)
        return inspect_renderbuffer(
            gl, attachment_parameter(gl, at, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME), depth);

    depth->texture.desc.samples = hiz_gl_integer(gl, GL_SAMPLES);
    return set_format(
        depth, attachment_parameter(gl, at, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE),
        attachment_parameter(gl, at, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) == GL_FLOAT,
        attachment_parameter(gl, stencil_at, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) != GL_NONE &&
            attachment_parameter(gl, stencil_at, GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE) > 0);
}

hiz_status hiz_gl_import_depth(hiz_gpu *gpu, const hiz_depth_source *source, hiz_host_depth *depth)
{
    static const char *const nouns[] = {
        [HIZ_SOURCE_TEXTURE_2D] = "2D texture",
        [HIZ_SOURCE_TEXTURE_2D_ARRAY] = "2D array texture",
        [HIZ_SOURCE_TEXTURE_2D_MULTISAMPLE] = "multisample texture",
        [HIZ_SOURCE_TEXTURE_2D_MULTISAMPLE_ARRAY] = "multisample array texture",
        [HIZ_SOURCE_TEXTURE_CUBE_MAP] = "cube map texture",
        [HIZ_SOURCE_TEXTURE_CUBE_MAP_ARRAY] = "cube map array texture",
        [HIZ_SOURCE_RENDERBUFFER] = "renderbuffer",
        [HIZ_SOURCE_FRAMEBUFFER] = "framebuffer"};
    hiz_gl *gl = hiz_gl_of(gpu);
    const uint32_t kind = source->kind, name = source->name;
    if ((kind == HIZ_SOURCE_TEXTURE_CUBE_MAP_ARRAY && !gpu->limits.has_cube_arrays) ||
        (kind == HIZ_SOURCE_TEXTURE_2D_MULTISAMPLE_ARRAY && !gpu->limits.has_multisample_arrays))
        return HIZ_FAIL(gpu, HIZ_ERROR_UNSUPPORTED,
                        "source.kind names a %s, which this GL context does not have", nouns[kind]);

    *depth = (hiz_host_depth){
        .texture = {.handle = name,
                    .desc = {.kind = kind, .usage = HIZ_TEXTURE_IMPORTED, .layers = 1}}};
    finding found = kind == HIZ_SOURCE_RENDERBUFFER  ? inspect_renderbuffer(gl, name, depth)
                    : kind == HIZ_SOURCE_FRAMEBUFFER ? inspect_framebuffer(gl, name, depth)
                                                     : inspect_texture(gl, name, depth);
    HIZ_REQUIRE(gpu, found != UNKNOWN_NAME, "source.name is %u, which is no %s of this GL context",
                name, nouns[kind]);
    HIZ_REQUIRE(gpu, found != OTHER_TARGET,
                "source.name is a texture, but no %s; set source.kind to its target", nouns[kind]);
    HIZ_REQUIRE(gpu, found != INCOMPLETE,
                "source.name is a %s that is incomplete or has no storage", nouns[kind]);
    HIZ_REQUIRE(gpu, found != NOT_DEPTH,
                "source.name is a %s without depth; its format must be depth or, for a texture, "
                "R32F",
                nouns[kind]);
    if (kind < HIZ_SOURCE_RENDERBUFFER)
        return HIZ_OK;
    if (depth->texture.desc.samples && !gpu->limits.copies_multisampled_depth)
        return HIZ_FAIL(gpu, HIZ_ERROR_UNSUPPORTED,
                        "source.name is multisampled, and OpenGL ES could only resolve it, which "
                        "may hide visible objects; draw into a multisample texture and pass that");
    hiz_gl_create_framebuffers(gl); /* now, so that a warm-up creates them */
    return HIZ_OK;
}
