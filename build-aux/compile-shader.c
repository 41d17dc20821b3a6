/* Compiles the compute shader on standard input, and prints the name of the renderer that did. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier): for getdelim */
#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <stdio.h>
#include <stdlib.h>

static bool open_context(void)
{
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API))
        return false;
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    return context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
}

static bool compile(const char *source)
{
    const GLuint program = glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &source);
    GLint linked = GL_FALSE;
    char log[4096] = "";
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    fputs(log, stderr);
    return linked;
}

int main(void)
{
    if (!open_context()) {
        fputs("EGL offers no OpenGL 4.3 context without a surface\n", stderr);
        return EXIT_FAILURE;
    }
    printf("Renderer: %s\n", glGetString(GL_RENDERER));

    char *source = NULL;
    size_t capacity = 0;
    const bool compiled = getdelim(&source, &capacity, '\0', stdin) > 0 && compile(source);
    free(source);
    return compiled ? EXIT_SUCCESS : EXIT_FAILURE;
}
