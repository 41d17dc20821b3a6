/* Defines the GL table, and the wrappers that only count their calls. */
#include "tests/support/recorder/parts.h"

#include <string.h>

recorder_state recorder;

/* clang-format off */
#define COMMANDS(X) \
    X(ActiveTexture, (GLenum a), (a)) \
    X(AttachShader, (GLuint a, GLuint b), (a, b)) \
    X(BindBuffer, (GLenum a, GLuint b), (a, b)) \
    X(BindBufferBase, (GLenum a, GLuint b, GLuint c), (a, b, c)) \
    X(BindBufferRange, (GLenum a, GLuint b, GLuint c, GLintptr d, GLsizeiptr e), (a, b, c, d, e)) \
    X(BindFramebuffer, (GLenum a, GLuint b), (a, b)) \
    X(BindImageTexture, (GLuint a, GLuint b, GLint c, GLboolean d, GLint e, GLenum f, GLenum g), \
      (a, b, c, d, e, f, g)) \
    X(BindRenderbuffer, (GLenum a, GLuint b), (a, b)) \
    X(BindSampler, (GLuint a, GLuint b), (a, b)) \
    X(BindTexture, (GLenum a, GLuint b), (a, b)) \
    X(BlitFramebuffer, (GLint a, GLint b, GLint c, GLint d, GLint e, GLint f, GLint g, GLint h, \
                        GLbitfield i, GLenum j), (a, b, c, d, e, f, g, h, i, j)) \
    X(DepthMask, (GLboolean a), (a)) \
    X(DetachShader, (GLuint a, GLuint b), (a, b)) \
    X(Disable, (GLenum a), (a)) \
    X(Disablei, (GLenum a, GLuint b), (a, b)) \
    X(DrawBuffers, (GLsizei a, const GLenum *b), (a, b)) \
    X(Enable, (GLenum a), (a)) \
    X(Enablei, (GLenum a, GLuint b), (a, b)) \
    X(FramebufferRenderbuffer, (GLenum a, GLenum b, GLenum c, GLuint d), (a, b, c, d)) \
    X(FramebufferTexture2D, (GLenum a, GLenum b, GLenum c, GLuint d, GLint e), (a, b, c, d, e)) \
    X(GetBufferParameteri64v, (GLenum a, GLenum b, GLint64 *c), (a, b, c)) \
    X(GetBufferParameteriv, (GLenum a, GLenum b, GLint *c), (a, b, c)) \
    X(GetFramebufferAttachmentParameteriv, (GLenum a, GLenum b, GLenum c, GLint *d), (a, b, c, d)) \
    X(GetInteger64i_v, (GLenum a, GLuint b, GLint64 *c), (a, b, c)) \
    X(GetProgramInfoLog, (GLuint a, GLsizei b, GLsizei *c, GLchar *d), (a, b, c, d)) \
    X(GetProgramiv, (GLuint a, GLenum b, GLint *c), (a, b, c)) \
    X(GetRenderbufferParameteriv, (GLenum a, GLenum b, GLint *c), (a, b, c)) \
    X(GetShaderInfoLog, (GLuint a, GLsizei b, GLsizei *c, GLchar *d), (a, b, c, d)) \
    X(GetShaderiv, (GLuint a, GLenum b, GLint *c), (a, b, c)) \
    X(GetTexLevelParameteriv, (GLenum a, GLint b, GLenum c, GLint *d), (a, b, c, d)) \
    X(GetTexParameteriv, (GLenum a, GLenum b, GLint *c), (a, b, c)) \
    X(BindTextureUnit, (GLuint a, GLuint b), (a, b)) \
    X(MaxShaderCompilerThreadsKHR, (GLuint a), (a)) \
    X(ObjectLabel, (GLenum a, GLuint b, GLsizei c, const GLchar *d), (a, b, c, d)) \
    X(PauseTransformFeedback, (void), ()) \
    X(PixelStorei, (GLenum a, GLint b), (a, b)) \
    X(ReadBuffer, (GLenum a), (a)) \
    X(ResumeTransformFeedback, (void), ()) \
    X(SamplerParameteri, (GLuint a, GLenum b, GLint c), (a, b, c)) \
    X(ShaderSource, (GLuint a, GLsizei b, const GLchar *const *c, const GLint *d), (a, b, c, d)) \
    X(TexParameteri, (GLenum a, GLenum b, GLint c), (a, b, c)) \
    X(Uniform4uiv, (GLint a, GLsizei b, const GLuint *c), (a, b, c)) \
    X(UseProgram, (GLuint a), (a))

#define QUESTIONS(X) \
    X(CheckFramebufferStatus, GLenum, GLenum) \
    X(IsBuffer, GLboolean, GLuint) \
    X(IsEnabled, GLboolean, GLenum) \
    X(IsFramebuffer, GLboolean, GLuint) \
    X(IsRenderbuffer, GLboolean, GLuint) \
    X(IsTexture, GLboolean, GLuint) \
    X(UnmapBuffer, GLboolean, GLenum)

#define FORWARD_COMMAND(name, parameters, arguments) \
    static void recorded_##name parameters { recorder.counts.calls++; gl##name arguments; }
#define FORWARD_QUESTION(name, result, parameter) \
    static result recorded_##name(parameter a) { recorder.counts.calls++; return gl##name(a); }
#define LIST(name, ...) WRAPPER(name)

COMMANDS(FORWARD_COMMAND)
QUESTIONS(FORWARD_QUESTION)

static GLint recorded_GetUniformLocation(GLuint program, const GLchar *name)
{
    recorder.counts.calls++;
    return glGetUniformLocation(program, name);
}

static const wrapper plain_wrappers[] = {
    COMMANDS(LIST) QUESTIONS(LIST) WRAPPER(GetUniformLocation) {0}};
/* clang-format on */

static void unlisted(void)
{
    fail_msg("libhiz called %s", "a GL function that the recorder does not list");
}

hiz_proc recorder_get_proc_address(const char *name)
{
    const wrapper *tables[] = {plain_wrappers, object_wrappers, hazard_wrappers, quirk_wrappers};
    for (size_t i = 0; i < sizeof tables / sizeof tables[0]; i++)
        for (const wrapper *entry = tables[i]; entry->name; entry++)
            if (strcmp(entry->name, name) == 0)
                return entry->function;
    return unlisted;
}

bool recorder_fails(const char *call)
{
    recorder.counts.calls++;
    if (!recorder.quirks.fail_at || --recorder.quirks.fail_at)
        return false;
    recorder.failed_call = call;
    return true;
}

GLuint recorder_bound_buffer(GLenum target)
{
    switch (target) {
    case GL_SHADER_STORAGE_BUFFER:
        return recorder_integer(GL_SHADER_STORAGE_BUFFER_BINDING);
    case GL_UNIFORM_BUFFER:
        return recorder_integer(GL_UNIFORM_BUFFER_BINDING);
    case GL_DISPATCH_INDIRECT_BUFFER:
        return recorder_integer(GL_DISPATCH_INDIRECT_BUFFER_BINDING);
    case GL_COPY_READ_BUFFER:
        return recorder_integer(GL_COPY_READ_BUFFER_BINDING);
    default:
        assert_int_equal(target, GL_COPY_WRITE_BUFFER);
        return recorder_integer(GL_COPY_WRITE_BUFFER_BINDING);
    }
}

GLuint recorder_bound_texture(GLenum target)
{
    switch (target) {
    case GL_TEXTURE_2D_ARRAY:
        return recorder_integer(GL_TEXTURE_BINDING_2D_ARRAY);
    case GL_TEXTURE_2D_MULTISAMPLE:
        return recorder_integer(GL_TEXTURE_BINDING_2D_MULTISAMPLE);
    default:
        assert_int_equal(target, GL_TEXTURE_2D);
        return recorder_integer(GL_TEXTURE_BINDING_2D);
    }
}
