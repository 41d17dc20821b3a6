#include "bench/depths.h"

#include "tools/renderer.h"

extern const char bench_copy_depth_comp[], bench_copy_samples_comp[];

enum { COPY_TILE = 16 };

static const struct {
    const char *suffix; /* of the subject */
    GLenum internal_format, attachment;
    int samples;
} formats[] = {[D32F] = {"", GL_DEPTH_COMPONENT32F, GL_DEPTH_ATTACHMENT, 1},
               [D24S8] = {", D24S8", GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL_ATTACHMENT, 1},
               [D24S8_4_SAMPLES] = {", D24S8, 4 samples", GL_DEPTH24_STENCIL8,
                                    GL_DEPTH_STENCIL_ATTACHMENT, 4}};

static GLuint create_texture(const depths *inputs)
{
    const GLenum format = formats[inputs->format].internal_format;
    if (inputs->target == GL_TEXTURE_2D)
        return gpu_texture(format, inputs->size.width, inputs->size.height);
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(inputs->target, texture);
    glTexStorage2DMultisample(inputs->target, formats[inputs->format].samples, format,
                              inputs->size.width, inputs->size.height, GL_TRUE);
    return texture;
}

/* Each texture is drawn into rather than copied, since a GPU may compress depth as it draws. */
static void render(depths *inputs, uint32_t index, renderer *painter, const render_target *target)
{
    const scene *world = painter->world;
    const int width = inputs->size.width, height = inputs->size.height;
    inputs->matrices[index] = camera_matrix(world->views[index % world->view_count], width, height);
    inputs->textures[index] = create_texture(inputs);
    glBindTexture(inputs->target, 0);
    renderer_begin(painter, target, PASS_DEPTH, inputs->matrices[index]);
    glFramebufferTexture(GL_FRAMEBUFFER, formats[inputs->format].attachment,
                         inputs->textures[index], 0);
    glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    renderer_draw_all(painter);
}

/* glReadPixels cannot read samples, and may round 24-bit depth otherwise than a shader does. */
static image read_in_shader(bench *b, const depths *inputs)
{
    const screen size = inputs->size;
    const GLuint copy = gpu_texture(GL_R32F, size.width, size.height);
    glUseProgram(bench_program(b, inputs->target == GL_TEXTURE_2D ? bench_copy_depth_comp
                                                                  : bench_copy_samples_comp));
    glUniform2i(0, size.width, size.height);
    glBindTexture(inputs->target, inputs->textures[0]);
    glBindImageTexture(0, copy, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_R32F);
    glDispatchCompute(workgroups_for(size.width, COPY_TILE), workgroups_for(size.height, COPY_TILE),
                      1);
    const image read = image_of_texture(copy, size);
    glDeleteTextures(1, &copy);
    return read;
}

depths depths_render(bench *b, screen size, depth_format format)
{
    const int samples = formats[format].samples;
    const size_t bytes = sizeof(float) * samples * size.width * size.height;
    depths inputs = {size, format, samples > 1 ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D,
                     .count = bench_rotation(b, bytes, MAX_DEPTHS)};
    report_subject(&b->report, "%dx%d%s", size.width, size.height, formats[format].suffix);

    renderer painter = renderer_create(&b->city.world);
    render_target target = {.width = size.width, .height = size.height};
    glGenFramebuffers(1, &target.framebuffer);
    for (uint32_t i = inputs.count; i-- > 0;)
        render(&inputs, i, &painter, &target);
    inputs.first = format == D32F ? (image){size.width, size.height, target_read_depth(&target)}
                                  : read_in_shader(b, &inputs);
    target_destroy(&target);
    glUseProgram(0); /* libhiz cannot restore a current program that has been deleted */
    renderer_destroy(&painter);
    return inputs;
}

void depths_destroy(depths *inputs)
{
    glDeleteTextures((GLsizei)inputs->count, inputs->textures);
    free(inputs->first.depths);
}

GLuint depths_copy_to_renderbuffer(const depths *inputs)
{
    const GLenum attachment = formats[inputs->format].attachment;
    const int width = inputs->size.width, height = inputs->size.height;
    GLuint renderbuffer = 0, framebuffers[2];
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorage(GL_RENDERBUFFER, formats[inputs->format].internal_format, width, height);
    glGenFramebuffers(2, framebuffers);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffers[0]);
    glFramebufferTexture(GL_READ_FRAMEBUFFER, attachment, inputs->textures[0], 0);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffers[1]);
    glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_DEPTH_BUFFER_BIT, GL_NEAREST);
    glDeleteFramebuffers(2, framebuffers);
    return renderbuffer;
}

hiz_status depths_build_first(timed_call build)
{
    build.run(build.data, 1);
    build.run(build.data, 1);
    return build.run(build.data, 0);
}
