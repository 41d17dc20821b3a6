#include "lib/gpu/gl/open.h"

#include "lib/gpu/gl/gl.h"

static void close_gl(hiz_gpu *gpu)
{
    hiz_gl *gl = hiz_gl_of(gpu);
    hiz_gl_release_framebuffers(gl);
    hiz_gl_empty_spare_bindings(gl);
    hiz_gl_release_buffer(gpu, &gl->zeros);
    gl->fn.DeleteSamplers(1, &gl->sampler);
}

static hiz_depth_source describe_source(const hiz_texture *texture)
{
    return (hiz_depth_source){.struct_size = sizeof(hiz_depth_source), .name = texture->handle};
}

static void end_call(hiz_gpu *gpu, bool has_succeeded)
{
    (void)has_succeeded;
    hiz_gl_restore(hiz_gl_of(gpu));
}

static GLsync sync_of(hiz_fence fence)
{
    return (GLsync)(uintptr_t)fence; /* NOLINT(performance-no-int-to-ptr) */
}

static hiz_fence create_fence(hiz_gpu *gpu)
{
    return (uintptr_t)hiz_gl_of(gpu)->fn.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
}

static hiz_status wait_for_fence(hiz_gpu *gpu, hiz_fence fence, uint64_t timeout_ns)
{
    GLenum answer =
        hiz_gl_of(gpu)->fn.ClientWaitSync(sync_of(fence), GL_SYNC_FLUSH_COMMANDS_BIT, timeout_ns);
    if (answer == GL_ALREADY_SIGNALED || answer == GL_CONDITION_SATISFIED)
        return HIZ_OK;
    if (answer == GL_TIMEOUT_EXPIRED)
        return HIZ_PENDING;
    return HIZ_FAIL(gpu, HIZ_ERROR_DRIVER,
                    "the driver failed to wait for a fence; the GL context may be lost");
}

static void release_fence(hiz_gpu *gpu, hiz_fence fence)
{
    hiz_gl_of(gpu)->fn.DeleteSync(sync_of(fence));
}

static const hiz_backend backend = {.close = close_gl,
                                    .end_call = end_call,
                                    .import_buffer = hiz_gl_import_buffer,
                                    .create_buffer = hiz_gl_create_buffer,
                                    .release_buffer = hiz_gl_release_buffer,
                                    .write_buffer = hiz_gl_write_buffer,
                                    .upload = hiz_gl_upload,
                                    .read_buffer = hiz_gl_read_buffer,
                                    .import_depth = hiz_gl_import_depth,
                                    .create_texture = hiz_gl_create_texture,
                                    .release_texture = hiz_gl_release_texture,
                                    .describe_source = describe_source,
                                    .bind_for_host = hiz_gl_bind_for_host,
                                    .pipeline_size = sizeof(hiz_gl_program),
                                    .start_pipeline = hiz_gl_start_program,
                                    .await_pipeline = hiz_gl_await_program,
                                    .release_pipeline = hiz_gl_release_program,
                                    .submit = hiz_gl_submit,
                                    .create_fence = create_fence,
                                    .wait = wait_for_fence,
                                    .release_fence = release_fence};

static hiz_status create_zeros(hiz_gl *gl)
{
    static const char zeros[HIZ_GL_ZERO_BYTES + 4];
    HIZ_TRY(hiz_gpu_reserve(&gl->gpu, &gl->zeros, sizeof zeros, HIZ_BUFFER_PRIVATE, "hiz zeros"));
    hiz_gl_write_buffer(&gl->gpu, &gl->zeros, 0, sizeof zeros, zeros);
    hiz_gl_restore(gl);
    return HIZ_OK;
}

static void create_sampler(hiz_gl *gl)
{
    gl->fn.GenSamplers(1, &gl->sampler);
    gl->fn.SamplerParameteri(gl->sampler, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->fn.SamplerParameteri(gl->sampler, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    gl->fn.SamplerParameteri(gl->sampler, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->fn.SamplerParameteri(gl->sampler, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    hiz_gl_label(gl, GL_SAMPLER, gl->sampler, "hiz sampler");
}

/* NVIDIA compiles on threads only once their number has been set, so this sets it to what it is. */
static void wake_compiler_threads(hiz_gl *gl)
{
    if (gl->fn.KHR_parallel_shader_compile)
        gl->fn.MaxShaderCompilerThreadsKHR(hiz_gl_integer(gl, GL_MAX_SHADER_COMPILER_THREADS_KHR));
}

static hiz_status set_up_gl(hiz_gl *gl, const hiz_context_desc *desc)
{
    HIZ_TRY(hiz_gl_load(gl, desc->get_proc_address));
    HIZ_TRY(create_zeros(gl));
    create_sampler(gl);
    wake_compiler_threads(gl);
    gl->keeps_bindings = desc->flags & HIZ_CONTEXT_NO_STATE_RESTORE;
    return HIZ_OK;
}

hiz_status hiz_open_opengl(const hiz_context_desc *desc, hiz_logger *logger, hiz_gpu **gpu)
{
    *gpu = hiz_gpu_allocate(sizeof(hiz_gl), &backend, logger);
    if (!*gpu) {
        hiz_report(logger, HIZ_LOG_ERROR, "out of memory");
        return HIZ_ERROR_MEMORY;
    }
    hiz_status status = set_up_gl(hiz_gl_of(*gpu), desc);
    (*gpu)->is_lost = status != HIZ_OK;
    if ((*gpu)->is_lost)
        hiz_gpu_close(*gpu);
    return status;
}
