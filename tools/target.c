#include "tools/target.h"

#include "tools/gpu.h"
#include "tools/memory.h"

#include <stdio.h>

render_target target_create(int width, int height, GLenum depth_format)
{
    render_target target = {.width = width, .height = height};
    target.depth = gpu_texture(depth_format, width, height);
    target.color = gpu_texture(GL_RGBA8, width, height);
    target.ids = gpu_texture(GL_R32UI, width, height);
    glBindTexture(GL_TEXTURE_2D, 0);

    const bool stencil =
        depth_format == GL_DEPTH24_STENCIL8 || depth_format == GL_DEPTH32F_STENCIL8;
    glGenFramebuffers(1, &target.framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, target.framebuffer);
    glFramebufferTexture(GL_FRAMEBUFFER,
                         stencil ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT, target.depth,
                         0);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, target.color, 0);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, target.ids, 0);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        fprintf(stderr, "the driver cannot draw into %dx%d pixels: try a smaller size\n", width,
                height);
        exit(EXIT_FAILURE);
    }
    return target;
}

void target_destroy(render_target *target)
{
    glDeleteFramebuffers(1, &target->framebuffer);
    glDeleteTextures(3, (GLuint[]){target->depth, target->color, target->ids});
    *target = (render_target){0};
}

void target_bind(const render_target *target)
{
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glViewport(0, 0, target->width, target->height);
    glDrawBuffer(GL_COLOR_ATTACHMENT0);
}

void target_clear(const render_target *target)
{
    target_bind(target);
    glDrawBuffers(2, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    glClearBufferfv(GL_COLOR, 0, (GLfloat[]){0.76F, 0.85F, 0.94F, 1});
    glClearBufferuiv(GL_COLOR, 1, (GLuint[4]){0});
    glClearBufferfi(GL_DEPTH_STENCIL, 0, 1, 0);
    glDrawBuffer(GL_COLOR_ATTACHMENT0);
}

static void *read_pixels(const render_target *target, GLenum attachment, GLenum format, GLenum type)
{
    void *pixels = allocate((size_t)target->width * target->height, 4);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, target->framebuffer);
    glReadBuffer(attachment);
    glReadPixels(0, 0, target->width, target->height, format, type, pixels);
    glReadBuffer(GL_COLOR_ATTACHMENT0);
    return pixels;
}

float *target_read_depth(const render_target *target)
{
    return read_pixels(target, GL_COLOR_ATTACHMENT0, GL_DEPTH_COMPONENT, GL_FLOAT);
}

uint32_t *target_read_color(const render_target *target)
{
    return read_pixels(target, GL_COLOR_ATTACHMENT0, GL_RGBA, GL_UNSIGNED_BYTE);
}

uint32_t *target_read_ids(const render_target *target)
{
    return read_pixels(target, GL_COLOR_ATTACHMENT1, GL_RED_INTEGER, GL_UNSIGNED_INT);
}
