/* Copies and clears depth, through two framebuffers of the library's own. */
#include "lib/gpu/gl/gl.h"

static void create_framebuffer(hiz_gl *gl, GLuint *framebuffer)
{
    if (*framebuffer)
        return;
    gl->fn.GenFramebuffers(1, framebuffer);
    if (!*framebuffer)
        return;
    hiz_gl_bind_framebuffer(gl, GL_READ_FRAMEBUFFER, *framebuffer);
    hiz_gl_bind_framebuffer(gl, GL_DRAW_FRAMEBUFFER, *framebuffer);
    gl->fn.ReadBuffer(GL_NONE);
    gl->fn.DrawBuffers(1, &(GLenum){GL_NONE});
}

void hiz_gl_create_framebuffers(hiz_gl *gl)
{
    create_framebuffer(gl, &gl->read_framebuffer);
    create_framebuffer(gl, &gl->draw_framebuffer);
}

void hiz_gl_release_framebuffers(hiz_gl *gl)
{
    if (gl->read_framebuffer || gl->draw_framebuffer)
        gl->fn.DeleteFramebuffers(2, (GLuint[]){gl->read_framebuffer, gl->draw_framebuffer});
}

bool hiz_gl_is_complete(hiz_gl *gl, GLenum target)
{
    return gl->fn.CheckFramebufferStatus(target) == GL_FRAMEBUFFER_COMPLETE;
}

/* Images are detached again after each use, because an attachment keeps a deleted image alive. */
static void attach_for_drawing(hiz_gl *gl, const hiz_texture *texture, bool is_attached)
{
    gl->fn.FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT,
                                hiz_gl_target(texture->desc.kind),
                                is_attached ? texture->handle : 0, 0);
}

static void attach_for_reading(hiz_gl *gl, GLuint renderbuffer)
{
    gl->fn.FramebufferRenderbuffer(GL_READ_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER,
                                   renderbuffer);
}

static hiz_status start_drawing(hiz_gl *gl, const hiz_texture *texture)
{
    hiz_gl_create_framebuffers(gl);
    if (!gl->read_framebuffer || !gl->draw_framebuffer)
        return HIZ_FAIL(&gl->gpu, HIZ_ERROR_DRIVER, "the driver could not create a framebuffer");
    hiz_gl_disable(gl, GL_SCISSOR_TEST);
    hiz_gl_disable(gl, GL_RASTERIZER_DISCARD);
    hiz_gl_allow_depth_writes(gl);
    hiz_gl_bind_framebuffer(gl, GL_DRAW_FRAMEBUFFER, gl->draw_framebuffer);
    attach_for_drawing(gl, texture, true);
    return HIZ_OK;
}

hiz_status hiz_gl_copy_depth(hiz_gl *gl, const hiz_command *command)
{
    const hiz_texture *to = &command->bindings[0].texture, *from = &command->bindings[1].texture;
    const uint32_t *corner = command->copy_corner, width = to->desc.width, height = to->desc.height;
    bool is_renderbuffer = from->desc.kind == HIZ_SOURCE_RENDERBUFFER;
    HIZ_TRY(start_drawing(gl, to));
    hiz_gl_bind_framebuffer(gl, GL_READ_FRAMEBUFFER,
                            is_renderbuffer ? gl->read_framebuffer : from->handle);
    if (is_renderbuffer)
        attach_for_reading(gl, from->handle);

    bool is_ready =
        hiz_gl_is_complete(gl, GL_READ_FRAMEBUFFER) && hiz_gl_is_complete(gl, GL_DRAW_FRAMEBUFFER);
    if (is_ready)
        gl->fn.BlitFramebuffer(corner[0], corner[1], corner[0] + width, corner[1] + height, 0, 0,
                               width, height, GL_DEPTH_BUFFER_BIT, GL_NEAREST);
    if (is_renderbuffer)
        attach_for_reading(gl, 0);
    attach_for_drawing(gl, to, false);
    if (is_ready)
        return HIZ_OK;
    return HIZ_FAIL(&gl->gpu, HIZ_ERROR_DRIVER,
                    "the driver cannot copy the depth of source.name; draw into a depth texture");
}

hiz_status hiz_gl_clear_depth(hiz_gl *gl, const hiz_command *command)
{
    const hiz_texture *texture = &command->bindings[0].texture;
    HIZ_TRY(start_drawing(gl, texture));
    bool is_ready = hiz_gl_is_complete(gl, GL_DRAW_FRAMEBUFFER);
    if (is_ready)
        gl->fn.ClearBufferfv(GL_DEPTH, 0, &command->clear_depth);
    attach_for_drawing(gl, texture, false);
    if (is_ready)
        return HIZ_OK;
    return HIZ_FAIL(&gl->gpu, HIZ_ERROR_DRIVER, "the driver cannot draw to the depth format 0x%x",
                    hiz_gl_format(texture->desc.format));
}
