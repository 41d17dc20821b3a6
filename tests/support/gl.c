#include "tests/support/gl.h"

#include <math.h>
#include <string.h>

/* Defines `GLuint function(void)`, which generates a name and has it deleted later. */
#define NAME_MAKER(function, objects)                                                              \
    static void delete_##objects(void *thing)                                                      \
    {                                                                                              \
        glDelete##objects(1, &(GLuint){(GLuint)(uintptr_t)thing});                                 \
    }                                                                                              \
    GLuint function(void)                                                                          \
    {                                                                                              \
        GLuint name = 0;                                                                           \
        glGen##objects(1, &name);                                                                  \
        release_later(delete_##objects, (void *)(uintptr_t)name);                                  \
        return name;                                                                               \
    }

static GLuint make_buffer_name(void);
static GLuint make_renderbuffer_name(void);

NAME_MAKER(make_buffer_name, Buffers)
NAME_MAKER(make_renderbuffer_name, Renderbuffers)
NAME_MAKER(make_texture, Textures)
NAME_MAKER(make_framebuffer, Framebuffers)
NAME_MAKER(make_sampler, Samplers)
NAME_MAKER(make_vertex_array, VertexArrays)

static GLuint bound(GLenum binding)
{
    GLint name = 0;
    glGetIntegerv(binding, &name);
    return (GLuint)name;
}

/* Returns the buffer that was bound before. */
static GLuint swap_buffer(GLuint buffer)
{
    const GLuint previous = bound(GL_COPY_READ_BUFFER_BINDING);
    glBindBuffer(GL_COPY_READ_BUFFER, buffer);
    return previous;
}

GLuint make_buffer(const void *data, size_t bytes)
{
    const GLuint buffer = make_buffer_name();
    const GLuint previous = swap_buffer(buffer);
    glBufferData(GL_COPY_READ_BUFFER, (GLsizeiptr)bytes, data, GL_DYNAMIC_DRAW);
    swap_buffer(previous);
    return buffer;
}

void write_buffer(GLuint buffer, size_t offset, const void *data, size_t bytes)
{
    const GLuint previous = swap_buffer(buffer);
    glBufferSubData(GL_COPY_READ_BUFFER, (GLintptr)offset, (GLsizeiptr)bytes, data);
    swap_buffer(previous);
}

void *read_buffer(GLuint buffer, size_t offset, size_t bytes)
{
    void *copy = scratch(bytes, 1);
    if (!bytes)
        return copy;
    const GLuint previous = swap_buffer(buffer);
    const void *mapped =
        glMapBufferRange(GL_COPY_READ_BUFFER, (GLintptr)offset, (GLsizeiptr)bytes, GL_MAP_READ_BIT);
    if (mapped) {
        memcpy(copy, mapped, bytes);
        glUnmapBuffer(GL_COPY_READ_BUFFER);
    }
    swap_buffer(previous);
    assert_non_null(mapped);
    return copy;
}

guarded make_guarded(size_t count)
{
    const size_t total = count + 2 * GUARD_COUNT;
    uint32_t *words = scratch(total, sizeof *words);
    for (size_t i = 0; i < total; i++)
        words[i] = GUARD_WORD;
    return (guarded){*HIZ_DESC(hiz_array, .buffer = make_buffer(words, total * sizeof *words),
                               .offset = GUARD_COUNT * sizeof *words),
                     count};
}

uint32_t *read_guarded(const guarded *output)
{
    uint32_t *words =
        read_buffer(output->array.buffer, 0, (output->count + 2 * GUARD_COUNT) * sizeof *words);
    for (size_t i = 0; i < GUARD_COUNT; i++) {
        assert_int_equal(words[i], GUARD_WORD);
        assert_int_equal(words[GUARD_COUNT + output->count + i], GUARD_WORD);
    }
    return words + GUARD_COUNT;
}

typedef struct {
    GLenum format, layout, type;
    uint32_t bytes;
    uint32_t greatest; /* the integer that stands for 1; 0 for floats */
} depth_format;

static const depth_format *find_format(GLenum format)
{
    static const depth_format formats[] = {
        {GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, 2, 0xFFFF},
        {GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, 4, 0xFFFFFF},
        {GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, 4, 0xFFFFFF},
        {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT, 4, 0},
        {GL_DEPTH32F_STENCIL8, GL_DEPTH_STENCIL, GL_FLOAT_32_UNSIGNED_INT_24_8_REV, 8, 0},
        {GL_R32F, GL_RED, GL_FLOAT, 4, 0}};

    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i].format == format)
            return &formats[i];
    fail_msg("0x%04x is not a depth format", format);
    return formats;
}

static uint32_t to_unorm(const depth_format *format, float depth)
{
    return (uint32_t)lround((double)depth * format->greatest);
}

float stored_depth(GLenum format, float depth)
{
    const depth_format *found = find_format(format);
    return found->greatest ? (float)((double)to_unorm(found, depth) / found->greatest) : depth;
}

/* OpenGL ES accepts only one pixel type for each depth format. */
static const char *pack_depths(const depth_format *format, const float *depths, size_t count)
{
    char *texels = scratch(count, format->bytes);
    for (size_t i = 0; i < count; i++) {
        char *texel = texels + i * format->bytes;
        if (!format->greatest) {
            memcpy(texel, &depths[i], sizeof(float));
            continue;
        }
        const uint32_t value = to_unorm(format, depths[i]);
        if (format->bytes == 2)
            memcpy(texel, &(uint16_t){(uint16_t)value}, sizeof(uint16_t));
        else
            memcpy(texel, &(uint32_t){value << 8 | value >> 16}, sizeof(uint32_t));
    }
    return texels;
}

static void upload(GLenum target, const depth_format *format, GLsizei width, GLsizei height,
                   GLsizei layers, const float *depths)
{
    const size_t mark = release_mark();
    const size_t image = (size_t)width * height;
    const char *texels = pack_depths(format, depths, image * layers);
    const GLint alignment = (GLint)bound(GL_UNPACK_ALIGNMENT);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    if (target == GL_TEXTURE_2D)
        glTexSubImage2D(target, 0, 0, 0, width, height, format->layout, format->type, texels);
    else if (target == GL_TEXTURE_CUBE_MAP)
        for (GLsizei face = 0; face < layers; face++)
            glTexSubImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, 0, 0, width, height,
                            format->layout, format->type, texels + face * image * format->bytes);
    else
        glTexSubImage3D(target, 0, 0, 0, 0, width, height, layers, format->layout, format->type,
                        texels);
    glPixelStorei(GL_UNPACK_ALIGNMENT, alignment);
    release_since(mark);
}

static GLenum binding_of(GLenum target)
{
    switch (target) {
    case GL_TEXTURE_2D_ARRAY:
        return GL_TEXTURE_BINDING_2D_ARRAY;
    case GL_TEXTURE_CUBE_MAP:
        return GL_TEXTURE_BINDING_CUBE_MAP;
    case GL_TEXTURE_CUBE_MAP_ARRAY:
        return GL_TEXTURE_BINDING_CUBE_MAP_ARRAY;
    default:
        return GL_TEXTURE_BINDING_2D;
    }
}

GLuint make_layered_texture(GLenum target, GLenum format, uint32_t width, uint32_t height,
                            uint32_t layers, const float *depths)
{
    const GLuint previous = bound(binding_of(target));
    const GLuint texture = make_texture();
    glBindTexture(target, texture);
    if (target == GL_TEXTURE_2D || target == GL_TEXTURE_CUBE_MAP)
        glTexStorage2D(target, 1, format, width, height);
    else
        glTexStorage3D(target, 1, format, width, height, layers);
    if (depths)
        upload(target, find_format(format), width, height, layers, depths);
    glBindTexture(target, previous);
    return texture;
}

GLuint make_depth_texture(GLenum format, uint32_t width, uint32_t height, const float *depths)
{
    return make_layered_texture(GL_TEXTURE_2D, format, width, height, 1, depths);
}

GLuint make_renderbuffer(GLenum format, uint32_t width, uint32_t height, int samples)
{
    const GLuint previous = bound(GL_RENDERBUFFER_BINDING);
    const GLuint renderbuffer = make_renderbuffer_name();
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, width, height);
    glBindRenderbuffer(GL_RENDERBUFFER, previous);
    return renderbuffer;
}

static const char *glsl_preamble(void)
{
    if (fixture.options.es)
        return "#version 310 es\n"
               "precision highp float;\n"
               "precision highp int;\n"
               "precision highp sampler2D;\n"
               "precision highp sampler2DArray;\n";
    if (epoxy_gl_version() >= 43)
        return "#version 430 core\n";
    return "#version 330 core\n"
           "#extension GL_ARB_compute_shader : enable\n"
           "#extension GL_ARB_explicit_uniform_location : enable\n"
           "#extension GL_ARB_gpu_shader5 : enable\n"
           "#extension GL_ARB_shader_image_load_store : enable\n"
           "#extension GL_ARB_shader_storage_buffer_object : enable\n"
           "#extension GL_ARB_shading_language_420pack : enable\n"
           "#extension GL_ARB_texture_gather : enable\n";
}

static void delete_shader(void *thing)
{
    glDeleteShader((GLuint)(uintptr_t)thing);
}

GLuint make_shader(GLenum type, const char *const *texts)
{
    const char *all[16] = {glsl_preamble()};
    GLsizei count = 1;
    while (*texts && count < (GLsizei)COUNT_OF(all))
        all[count++] = *texts++;
    assert_null(*texts);

    const GLuint shader = glCreateShader(type);
    release_later(delete_shader, (void *)(uintptr_t)shader);
    glShaderSource(shader, count, all, NULL);
    glCompileShader(shader);
    GLint compiled = 0;
    char log[4096] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    if (!compiled)
        fail_msg("%s", log);
    return shader;
}

static void delete_program(void *thing)
{
    const GLuint program = (GLuint)(uintptr_t)thing;
    if (bound(GL_CURRENT_PROGRAM) == program)
        glUseProgram(0);
    if (glIsProgram(program))
        glDeleteProgram(program);
}

GLuint make_program(GLuint first, GLuint second)
{
    const GLuint program = glCreateProgram();
    release_later(delete_program, (void *)(uintptr_t)program);
    glAttachShader(program, first);
    if (second)
        glAttachShader(program, second);
    glLinkProgram(program);
    GLint linked = 0;
    char log[4096] = "";
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    if (!linked)
        fail_msg("%s", log);
    return program;
}
