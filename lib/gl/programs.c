/* Compiles and runs compute programs. */
#include "lib/gl/gl.h"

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

bool hiz_gl_program_start(hiz_gl *gl, const char *defines, const char *source,
                          hiz_gl_program *program)
{
    const char *parts[] = {version_lines(&gl->limits),
                           gl->limits.has_subgroups
                               ? "#extension GL_KHR_shader_subgroup_basic : require\n"
                                 "#extension GL_KHR_shader_subgroup_shuffle : require\n"
                                 "#define HAS_SUBGROUPS 1\n"
                               : "#define HAS_SUBGROUPS 0\n",
                           defines, source};
    program->shader = gl->fn.CreateShader(GL_COMPUTE_SHADER);
    program->name = gl->fn.CreateProgram();
    if (!program->shader || !program->name) {
        hiz_gl_program_destroy(gl, program);
        return false;
    }
    gl->fn.ShaderSource(program->shader, sizeof parts / sizeof *parts, parts, NULL);
    gl->fn.CompileShader(program->shader);
    gl->fn.AttachShader(program->name, program->shader);
    gl->fn.LinkProgram(program->name);
    return true;
}

static void explain_failure(hiz_gl *gl, const hiz_gl_program *program, char *log, size_t log_size)
{
    GLint compiled = GL_FALSE;
    gl->fn.GetShaderiv(program->shader, GL_COMPILE_STATUS, &compiled);
    if (compiled)
        gl->fn.GetProgramInfoLog(program->name, (GLsizei)log_size, NULL, log);
    else
        gl->fn.GetShaderInfoLog(program->shader, (GLsizei)log_size, NULL, log);
}

bool hiz_gl_program_finish(hiz_gl *gl, const char *label, hiz_gl_program *program, char *log,
                           size_t log_size)
{
    GLint linked = GL_FALSE;
    gl->fn.GetProgramiv(program->name, GL_LINK_STATUS, &linked);
    if (!linked) {
        explain_failure(gl, program, log, log_size);
        hiz_gl_program_destroy(gl, program);
        return false;
    }
    gl->fn.DetachShader(program->name, program->shader);
    gl->fn.DeleteShader(program->shader);
    program->shader = 0;
    program->job_location = gl->fn.GetUniformLocation(program->name, "job");
    hiz_gl_label(gl, GL_PROGRAM, program->name, label);
    return true;
}

void hiz_gl_program_destroy(hiz_gl *gl, hiz_gl_program *program)
{
    /* A deleted program that stayed current would make other contexts refuse to run. */
    if (program->name && program->name == (GLuint)hiz_gl_integer(gl, GL_CURRENT_PROGRAM))
        gl->fn.UseProgram(0);
    if (program->name)
        gl->fn.DeleteProgram(program->name);
    if (program->shader)
        gl->fn.DeleteShader(program->shader);
    *program = (hiz_gl_program){0};
}

void hiz_gl_set_job(hiz_gl *gl, const hiz_gl_program *program, const uint32_t *words,
                    uint32_t count)
{
    gl->fn.Uniform4uiv(program->job_location, (GLsizei)count / 4, words);
}

void hiz_gl_dispatch(hiz_gl *gl, const uint32_t groups[3])
{
    hiz_gl_order_dispatch(gl);
    gl->fn.DispatchCompute(groups[0], groups[1], groups[2]);
}

void hiz_gl_barrier(hiz_gl *gl, GLbitfield readers)
{
    /* The bit came with persistent mapping, and is an error before it. */
    if (!gl->fn.VERSION_4_4 && !gl->fn.ARB_buffer_storage && !gl->fn.EXT_buffer_storage)
        readers &= ~(GLbitfield)GL_CLIENT_MAPPED_BUFFER_BARRIER_BIT;
    if (readers)
        gl->fn.MemoryBarrier(readers);
}
