/* Compiles and runs compute programs. */
#include "lib/gl/gl.h"

#include <stdio.h>

static const char *version_lines(const hiz_gl_limits *limits)
{
    if (limits->is_es && limits->version >= 32)
        return "#version 320 es\n";
    if (limits->is_es)
        return "#version 310 es\n"
               "#extension GL_OES_shader_image_atomic : enable\n"
               "#extension GL_OES_texture_cube_map_array : enable\n"
               "#extension GL_OES_texture_storage_multisample_2d_array : enable\n";
    if (!limits->needs_glsl_extensions)
        return "#version 430 core\n";
    return "#version 330 core\n"
           "#extension GL_ARB_compute_shader : require\n"
           "#extension GL_ARB_gpu_shader5 : require\n"
           "#extension GL_ARB_shader_image_load_store : require\n"
           "#extension GL_ARB_shader_storage_buffer_object : require\n"
           "#extension GL_ARB_shading_language_420pack : require\n"
           "#extension GL_ARB_texture_cube_map_array : enable\n";
}

static bool compile(hiz_gl *gl, GLuint shader, const char *defines, const char *source, char *log,
                    size_t log_size)
{
    const char *parts[] = {version_lines(&gl->limits),
                           gl->limits.has_subgroups
                               ? "#extension GL_KHR_shader_subgroup_basic : require\n"
                                 "#extension GL_KHR_shader_subgroup_shuffle : require\n"
                               : "",
                           defines, source};
    GLint compiled = GL_FALSE;
    gl->fn.ShaderSource(shader, sizeof parts / sizeof *parts, parts, NULL);
    gl->fn.CompileShader(shader);
    gl->fn.GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled)
        gl->fn.GetShaderInfoLog(shader, (GLsizei)log_size, NULL, log);
    return compiled;
}

static bool link_program(hiz_gl *gl, GLuint program, GLuint shader, char *log, size_t log_size)
{
    GLint linked = GL_FALSE;
    gl->fn.AttachShader(program, shader);
    gl->fn.LinkProgram(program);
    gl->fn.DetachShader(program, shader);
    gl->fn.GetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked)
        gl->fn.GetProgramInfoLog(program, (GLsizei)log_size, NULL, log);
    return linked;
}

bool hiz_gl_program_create(hiz_gl *gl, const char *label, const char *defines, const char *source,
                           hiz_gl_program *program, char *log, size_t log_size)
{
    (void)snprintf(log, log_size, "no reason given");
    GLuint shader = gl->fn.CreateShader(GL_COMPUTE_SHADER);
    program->name = gl->fn.CreateProgram();
    bool built = shader && program->name && compile(gl, shader, defines, source, log, log_size) &&
                 link_program(gl, program->name, shader, log, log_size);
    gl->fn.DeleteShader(shader);
    if (!built) {
        hiz_gl_program_destroy(gl, program);
        return false;
    }
    program->job_location = gl->fn.GetUniformLocation(program->name, "job");
    hiz_gl_label(gl, GL_PROGRAM, program->name, label);
    return true;
}

void hiz_gl_program_destroy(hiz_gl *gl, hiz_gl_program *program)
{
    if (program->name)
        gl->fn.DeleteProgram(program->name);
    program->name = 0;
}

void hiz_gl_set_job(hiz_gl *gl, const hiz_gl_program *program, const uint32_t *words,
                    uint32_t count)
{
    gl->fn.Uniform4uiv(program->job_location, (GLsizei)count / 4, words);
}

void hiz_gl_dispatch(hiz_gl *gl, const uint32_t groups[3])
{
    gl->fn.DispatchCompute(groups[0], groups[1], groups[2]);
}

void hiz_gl_dispatch_indirect(hiz_gl *gl, GLuint buffer, uint64_t offset)
{
    hiz_gl_bind_buffer(gl, GL_DISPATCH_INDIRECT_BUFFER, buffer);
    gl->fn.DispatchComputeIndirect((GLintptr)offset);
}

void hiz_gl_barrier(hiz_gl *gl, GLbitfield readers)
{
    /* The bit came with persistent mapping, and is an error before it. */
    if (!gl->fn.VERSION_4_4 && !gl->fn.ARB_buffer_storage && !gl->fn.EXT_buffer_storage)
        readers &= ~(GLbitfield)GL_CLIENT_MAPPED_BUFFER_BARRIER_BIT;
    if (readers)
        gl->fn.MemoryBarrier(readers);
}
