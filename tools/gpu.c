#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier): for clock_gettime */
#include "tools/gpu.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { LOG_BYTES = 4096 };

static _Noreturn void stop(const char *what, const char *why)
{
    fprintf(stderr, "%s: %s\n", what, why);
    exit(EXIT_FAILURE);
}

GLuint gpu_shader(GLenum stage, const char *const *pieces, int count)
{
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, count, pieces, NULL);
    glCompileShader(shader);
    GLint compiled = 0;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled) {
        char log[LOG_BYTES] = "";
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        stop("a shader does not compile", log);
    }
    return shader;
}

GLuint gpu_link(const GLuint *shaders, int count)
{
    const GLuint program = glCreateProgram();
    for (int i = 0; i < count; i++) {
        glAttachShader(program, shaders[i]);
        glDeleteShader(shaders[i]);
    }
    glLinkProgram(program);
    GLint linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[LOG_BYTES] = "";
        glGetProgramInfoLog(program, sizeof log, NULL, log);
        stop("a program does not link", log);
    }
    return program;
}

GLuint gpu_program(const char *vertex, const char *fragment)
{
    const GLuint shaders[] = {gpu_shader(GL_VERTEX_SHADER, &vertex, 1),
                              fragment ? gpu_shader(GL_FRAGMENT_SHADER, &fragment, 1) : 0};
    return gpu_link(shaders, fragment ? 2 : 1);
}

GLuint gpu_compute_program(const char *source)
{
    const GLuint shader = gpu_shader(GL_COMPUTE_SHADER, &source, 1);
    return gpu_link(&shader, 1);
}

GLuint gpu_buffer(size_t bytes, const void *data)
{
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
    glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)bytes, data, GL_STATIC_DRAW);
    /* Detect failure by the size, because glGetError would clear an error that the caller checks
     * later. */
    GLint64 size = 0;
    glGetBufferParameteri64v(GL_COPY_WRITE_BUFFER, GL_BUFFER_SIZE, &size);
    if ((size_t)size != bytes)
        stop("out of memory", "the driver has no room for a buffer");
    return buffer;
}

void gpu_read_buffer(GLuint buffer, size_t bytes, void *data)
{
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
    glGetBufferSubData(GL_COPY_WRITE_BUFFER, 0, (GLsizeiptr)bytes, data);
}

GLuint gpu_texture(GLenum format, int width, int height)
{
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, format, width, height);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return texture;
}

double clock_milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

double clock_when_idle(void)
{
    glFinish();
    return clock_milliseconds();
}

bool gpu_is_software(void)
{
    return strstr((const char *)glGetString(GL_RENDERER), "llvmpipe") != NULL;
}

bool gpu_raised_no_error(void)
{
    const GLenum error = glGetError();
    if (error == GL_OUT_OF_MEMORY)
        fputs("OpenGL ran out of memory\n", stderr);
    else if (error)
        fprintf(stderr, "OpenGL raised error 0x%04x\n", error);
    return !error;
}

gpu_timer gpu_timer_start(void)
{
    gpu_timer timer = {0};
    glFinish();
    if (!gpu_is_software()) {
        glGenQueries(1, &timer.query);
        glBeginQuery(GL_TIME_ELAPSED, timer.query);
    }
    timer.started = clock_milliseconds();
    return timer;
}

double gpu_timer_stop(gpu_timer timer)
{
    if (!timer.query) {
        glFinish();
        return clock_milliseconds() - timer.started;
    }
    GLuint64 nanoseconds = 0;
    glEndQuery(GL_TIME_ELAPSED);
    glGetQueryObjectui64v(timer.query, GL_QUERY_RESULT, &nanoseconds);
    glDeleteQueries(1, &timer.query);
    return 1e-6 * (double)nanoseconds;
}
