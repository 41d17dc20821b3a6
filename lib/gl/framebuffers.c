/* Depth that no shader can read, in renderbuffers and framebuffers, and copies of it. */
#include "lib/gl/gl.h"

static uint32_t renderbuffer_parameter(hiz_gl *gl, GLenum parameter)
{
    GLint value = 0;
    gl->fn.GetRenderbufferParameteriv(GL_RENDERBUFFER, parameter, &value);
    return value;
}

hiz_gl_finding hiz_gl_inspect_renderbuffer(hiz_gl *gl, GLuint name, hiz_gl_depth *depth)
{
    if (!gl->fn.IsRenderbuffer(name))
        return HIZ_GL_UNKNOWN_NAME;
    hiz_gl_bind_renderbuffer(gl, name);
    GLenum format = renderbuffer_parameter(gl, GL_RENDERBUFFER_INTERNAL_FORMAT);
    *depth = (hiz_gl_depth){
        .width = renderbuffer_parameter(gl, GL_RENDERBUFFER_WIDTH),
        .height = renderbuffer_parameter(gl, GL_RENDERBUFFER_HEIGHT),
        .layers = 1,
        .samples = renderbuffer_parameter(gl, GL_RENDERBUFFER_SAMPLES),
        .depth_bits = renderbuffer_parameter(gl, GL_RENDERBUFFER_DEPTH_SIZE),
        .is_float = format == GL_DEPTH_COMPONENT32F || format == GL_DEPTH32F_STENCIL8 ||
                    format == GL_DEPTH_COMPONENT32F_NV || format == GL_DEPTH32F_STENCIL8_NV,
        .has_stencil = renderbuffer_parameter(gl, GL_RENDERBUFFER_STENCIL_SIZE) > 0};
    if (depth->width == 0 || depth->height == 0)
        return HIZ_GL_INCOMPLETE;
    return depth->depth_bits ? HIZ_GL_FOUND : HIZ_GL_NOT_DEPTH;
}

static uint32_t attachment_parameter(hiz_gl *gl, GLenum attachment, GLenum parameter)
{
    GLint value = 0;
    gl->fn.GetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, attachment, parameter, &value);
    return value;
}

static bool is_complete(hiz_gl *gl, GLenum target)
{
    return gl->fn.CheckFramebufferStatus(target) == GL_FRAMEBUFFER_COMPLETE;
}

hiz_gl_finding hiz_gl_inspect_framebuffer(hiz_gl *gl, GLuint name, hiz_gl_depth *depth)
{
    if (name && !gl->fn.IsFramebuffer(name))
        return HIZ_GL_UNKNOWN_NAME;
    hiz_gl_bind_framebuffer(gl, GL_DRAW_FRAMEBUFFER, name);
    if (!is_complete(gl, GL_DRAW_FRAMEBUFFER))
        return HIZ_GL_INCOMPLETE;
    GLenum at = name ? GL_DEPTH_ATTACHMENT : GL_DEPTH;
    GLenum type = attachment_parameter(gl, at, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE);
    if (type == GL_NONE)
        return HIZ_GL_NOT_DEPTH;
    if (name && type == GL_RENDERBUFFER)
        return hiz_gl_inspect_renderbuffer(
            gl, attachment_parameter(gl, at, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME), depth);

    GLenum stencil_at = name ? at : GL_STENCIL;
    *depth = (hiz_gl_depth){
        .layers = 1,
        .samples = hiz_gl_integer(gl, GL_SAMPLES),
        .depth_bits = attachment_parameter(gl, at, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE),
        .is_float =
            attachment_parameter(gl, at, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) == GL_FLOAT,
        .has_stencil =
            attachment_parameter(gl, stencil_at, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) !=
                GL_NONE &&
            attachment_parameter(gl, stencil_at, GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE) > 0};
    return depth->depth_bits ? HIZ_GL_FOUND : HIZ_GL_NOT_DEPTH;
}

GLenum hiz_gl_depth_format(const hiz_gl_depth *depth)
{
    if (depth->is_float)
        return depth->has_stencil ? GL_DEPTH32F_STENCIL8 : GL_DEPTH_COMPONENT32F;
    if (depth->depth_bits <= 16)
        return GL_DEPTH_COMPONENT16;
    if (depth->depth_bits > 24)
        return GL_DEPTH_COMPONENT32;
    return depth->has_stencil ? GL_DEPTH24_STENCIL8 : GL_DEPTH_COMPONENT24;
}

void hiz_gl_blitter_create(hiz_gl *gl, hiz_gl_blitter *blitter)
{
    GLuint *framebuffers[] = {&blitter->read, &blitter->draw};
    for (int i = 0; i < 2; i++) {
        if (*framebuffers[i])
            continue;
        gl->fn.GenFramebuffers(1, framebuffers[i]);
        if (!*framebuffers[i])
            continue;
        hiz_gl_bind_framebuffer(gl, GL_READ_FRAMEBUFFER, *framebuffers[i]);
        hiz_gl_bind_framebuffer(gl, GL_DRAW_FRAMEBUFFER, *framebuffers[i]);
        gl->fn.ReadBuffer(GL_NONE);
        gl->fn.DrawBuffers(1, &(GLenum){GL_NONE});
    }
}

void hiz_gl_blitter_destroy(hiz_gl *gl, hiz_gl_blitter *blitter)
{
    if (blitter->read || blitter->draw)
        gl->fn.DeleteFramebuffers(2, (GLuint[]){blitter->read, blitter->draw});
    *blitter = (hiz_gl_blitter){0};
}

/* Images are attached only for the moment, because an attachment keeps a deleted image alive. */
static void attach_for_drawing(hiz_gl *gl, GLenum target, GLuint texture)
{
    gl->fn.FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, target, texture, 0);
}

static void attach_for_reading(hiz_gl *gl, GLuint renderbuffer)
{
    gl->fn.FramebufferRenderbuffer(GL_READ_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER,
                                   renderbuffer);
}

static bool start_drawing(hiz_gl *gl, const hiz_gl_blitter *blitter, const hiz_gl_texture *texture)
{
    if (!blitter->read || !blitter->draw)
        return false;
    hiz_gl_disable(gl, GL_SCISSOR_TEST);
    hiz_gl_disable(gl, GL_RASTERIZER_DISCARD);
    hiz_gl_allow_depth_writes(gl);
    hiz_gl_bind_framebuffer(gl, GL_DRAW_FRAMEBUFFER, blitter->draw);
    attach_for_drawing(gl, texture->shape.target, texture->name);
    return true;
}

bool hiz_gl_copy_depth(hiz_gl *gl, hiz_gl_blitter *blitter, GLenum source_type, GLuint source,
                       const uint32_t corner[2], const hiz_gl_texture *texture)
{
    if (!start_drawing(gl, blitter, texture))
        return false;
    bool is_renderbuffer = source_type == GL_RENDERBUFFER;
    hiz_gl_bind_framebuffer(gl, GL_READ_FRAMEBUFFER, is_renderbuffer ? blitter->read : source);
    if (is_renderbuffer)
        attach_for_reading(gl, source);

    bool ready = is_complete(gl, GL_READ_FRAMEBUFFER) && is_complete(gl, GL_DRAW_FRAMEBUFFER);
    uint32_t width = texture->shape.width, height = texture->shape.height;
    if (ready)
        gl->fn.BlitFramebuffer(corner[0], corner[1], corner[0] + width, corner[1] + height, 0, 0,
                               width, height, GL_DEPTH_BUFFER_BIT, GL_NEAREST);
    if (is_renderbuffer)
        attach_for_reading(gl, 0);
    attach_for_drawing(gl, texture->shape.target, 0);
    return ready;
}

bool hiz_gl_clear_depth(hiz_gl *gl, hiz_gl_blitter *blitter, const hiz_gl_texture *texture,
                        float depth)
{
    if (!start_drawing(gl, blitter, texture))
        return false;
    bool ready = is_complete(gl, GL_DRAW_FRAMEBUFFER);
    if (ready)
        gl->fn.ClearBufferfv(GL_DEPTH, 0, &depth);
    attach_for_drawing(gl, texture->shape.target, 0);
    return ready;
}
