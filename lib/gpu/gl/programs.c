/* Compiles kernels into compute programs. */
#include "lib/gpu/gl/gl.h"

#include <stdio.h>

static const char *version_lines(const hiz_gl *gl)
{
    const hiz_gpu_limits *limits = &gl->gpu.limits;
    if (limits->is_es && limits->api_version >= 32)
        return "#version 320 es\n";
    if (limits->is_es)
        return "#version 310 es\n"
               "#extension GL_OES_shader_image_atomic : enable\n"
               "#extension GL_OES_texture_cube_map_array : enable\n"
               "#extension GL_OES_texture_storage_multisample_2d_array : enable\n";
    if (!gl->features.needs_glsl_extensions)
        return "#version 430 core\n";
    return "#version 330 core\n"
           "#extension GL_ARB_compute_shader : require\n"
           "#extension GL_ARB_gpu_shader5 : require\n"
           "#extension GL_ARB_shader_image_load_store : require\n"
           "#extension GL_ARB_shader_storage_buffer_object : require\n"
           "#extension GL_ARB_shading_language_420pack : require\n"
           "#extension GL_ARB_texture_cube_map_array : enable\n";
}

hiz_status hiz_gl_start_program(hiz_gpu *gpu, hiz_pipeline *pipeline)
{
    hiz_gl *gl = hiz_gl_of(gpu);
    hiz_gl_program *program = (hiz_gl_program *)pipeline;
    const hiz_gpu_limits *limits = &gpu->limits;
    char defines[200];
    (void)snprintf(defines, sizeof defines,
                   "#define VARIANT %u\n#define WORKGROUP_SIZE %u\n#define IMAGE_COUNT %u\n"
                   "#define STORAGE_BLOCKS %u\n#define HAS_SUBGROUPS %d\n"
                   "#define INLINES_UNIFORMS %d\n",
                   pipeline->variant, limits->workgroup_size, limits->images,
                   limits->storage_blocks, limits->has_subgroups, gl->features.inlines_uniforms);
    const char *parts[] = {version_lines(gl),
                           limits->has_subgroups
                               ? "#extension GL_KHR_shader_subgroup_basic : require\n"
                                 "#extension GL_KHR_shader_subgroup_shuffle : require\n"
                               : "",
                           defines, pipeline->kernel.source};
    program->shader = gl->fn.CreateShader(GL_COMPUTE_SHADER);
    program->name = gl->fn.CreateProgram();
    if (!program->shader || !program->name)
        return HIZ_FAIL(gpu, HIZ_ERROR_DRIVER, "the driver could not create the shader %s",
                        pipeline->kernel.label);
    gl->fn.ShaderSource(program->shader, sizeof parts / sizeof *parts, parts, NULL);
    gl->fn.CompileShader(program->shader);
    gl->fn.AttachShader(program->name, program->shader);
    gl->fn.LinkProgram(program->name);
    return HIZ_OK;
}

static hiz_status explain_failure(hiz_gl *gl, const hiz_gl_program *program)
{
    char log[768] = "no reason given";
    GLint compiled = GL_FALSE;
    gl->fn.GetShaderiv(program->shader, GL_COMPILE_STATUS, &compiled);
    if (compiled)
        gl->fn.GetProgramInfoLog(program->name, sizeof log, NULL, log);
    else
        gl->fn.GetShaderInfoLog(program->shader, sizeof log, NULL, log);
    return HIZ_FAIL(&gl->gpu, HIZ_ERROR_DRIVER, "the driver rejected the shader %s, variant %u: %s",
                    program->pipeline.kernel.label, program->pipeline.variant, log);
}

hiz_status hiz_gl_await_program(hiz_gpu *gpu, hiz_pipeline *pipeline)
{
    hiz_gl *gl = hiz_gl_of(gpu);
    hiz_gl_program *program = (hiz_gl_program *)pipeline;
    GLint linked = GL_FALSE;
    gl->fn.GetProgramiv(program->name, GL_LINK_STATUS, &linked);
    if (!linked)
        return explain_failure(gl, program);
    gl->fn.DetachShader(program->name, program->shader);
    gl->fn.DeleteShader(program->shader);
    program->shader = 0;
    program->location = gl->fn.GetUniformLocation(program->name, "parameter_vectors");
    hiz_gl_label(gl, GL_PROGRAM, program->name, pipeline->kernel.label);
    return HIZ_OK;
}

void hiz_gl_release_program(hiz_gpu *gpu, hiz_pipeline *pipeline)
{
    hiz_gl *gl = hiz_gl_of(gpu);
    const hiz_gl_program *program = (hiz_gl_program *)pipeline;
    /* A deleted program that stayed current would make the host's other hiz_contexts refuse to run.
     */
    if (program->name && program->name == (GLuint)hiz_gl_integer(gl, GL_CURRENT_PROGRAM))
        gl->fn.UseProgram(0);
    if (program->name)
        gl->fn.DeleteProgram(program->name);
    if (program->shader)
        gl->fn.DeleteShader(program->shader);
}
