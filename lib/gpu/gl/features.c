/* Loads the host's GL, and finds out what it can do. */
#include "lib/gpu/gl/gl.h"

#include <string.h>

static uint32_t at_most(GLint value, uint32_t most)
{
    return (uint32_t)value < most ? (uint32_t)value : most;
}

static bool has_compute(const GladGLContext *fn)
{
    return fn->VERSION_4_3 || fn->ES_VERSION_3_1 ||
           (fn->VERSION_3_3 && fn->ARB_compute_shader && fn->ARB_shader_storage_buffer_object &&
            fn->ARB_shader_image_load_store && fn->ARB_gpu_shader5 &&
            fn->ARB_shading_language_420pack && fn->ARB_texture_storage &&
            fn->ARB_texture_storage_multisample && fn->ARB_transform_feedback2);
}

static bool has_subgroup_shuffles(hiz_gl *gl)
{
    return gl->fn.KHR_shader_subgroup &&
           (hiz_gl_integer(gl, GL_SUBGROUP_SUPPORTED_STAGES_KHR) & GL_COMPUTE_SHADER_BIT) &&
           (hiz_gl_integer(gl, GL_SUBGROUP_SUPPORTED_FEATURES_KHR) &
            GL_SUBGROUP_FEATURE_SHUFFLE_BIT_KHR);
}

/* Drivers that give a 3.3 context on request often compile newer GLSL in it all the same. */
static bool compiles_glsl_430(hiz_gl *gl)
{
    const char *source = "#version 430 core\nlayout(local_size_x = 1) in; void main() {}";
    GLint compiled = GL_FALSE;
    GLuint shader = gl->fn.CreateShader(GL_COMPUTE_SHADER);
    if (!shader)
        return false;
    gl->fn.ShaderSource(shader, 1, &source, NULL);
    gl->fn.CompileShader(shader);
    gl->fn.GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    gl->fn.DeleteShader(shader);
    return compiled;
}

static void find_features(hiz_gl *gl)
{
    const GladGLContext *fn = &gl->fn;
    hiz_gpu_limits *limits = &gl->gpu.limits;
    hiz_gl_features *features = &gl->features;
    bool desktop = !limits->is_es;
    features->is_compatibility = desktop && (hiz_gl_integer(gl, GL_CONTEXT_PROFILE_MASK) &
                                             GL_CONTEXT_COMPATIBILITY_PROFILE_BIT);
    features->needs_glsl_extensions = desktop && !fn->VERSION_4_3 && !compiles_glsl_430(gl);
    limits->has_image_atomics = desktop || fn->ES_VERSION_3_2 || fn->OES_shader_image_atomic;
    limits->has_cube_arrays = fn->VERSION_4_0 || fn->ARB_texture_cube_map_array ||
                              fn->ES_VERSION_3_2 || fn->OES_texture_cube_map_array;
    limits->has_multisample_arrays =
        desktop || fn->ES_VERSION_3_2 || fn->OES_texture_storage_multisample_2d_array;
    features->has_stencil_mode = fn->VERSION_4_3 || fn->ARB_stencil_texturing || limits->is_es;
    features->has_bind_by_unit =
        desktop && limits->has_cube_arrays && (fn->VERSION_4_5 || fn->ARB_direct_state_access);
    features->has_labels = fn->VERSION_4_3 || fn->ES_VERSION_3_2;
    features->has_persistent_mapping =
        fn->VERSION_4_4 || fn->ARB_buffer_storage || fn->EXT_buffer_storage;
    limits->copies_multisampled_depth = desktop;
    limits->can_wait = true;
    limits->clearable_depth_formats = UINT32_MAX;
    limits->has_base_instance = fn->VERSION_4_2 || fn->ARB_base_instance || fn->EXT_base_instance;
    limits->has_subgroups = limits->workgroup_size == 256 && !features->needs_glsl_extensions &&
                            has_subgroup_shuffles(gl);
    const char *renderer = (const char *)fn->GetString(GL_RENDERER);
    features->inlines_uniforms = renderer && strstr(renderer, "zink");
    limits->is_software = renderer && strstr(renderer, "llvmpipe");

    /* Mesa's drivers may give NVIDIA as their vendor, but not in their version. */
    GLint bindings = hiz_gl_integer(gl, GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS);
    features->orders_only_bound_buffers = strstr((const char *)fn->GetString(GL_VERSION), "NVIDIA");
    if (bindings > HIZ_GL_FIRST_SPARE)
        features->spare_bindings = at_most(bindings - HIZ_GL_FIRST_SPARE, HIZ_GL_MAX_SPARES);
}

static void find_limits(hiz_gl *gl)
{
    hiz_gpu_limits *limits = &gl->gpu.limits;
    limits->api_version =
        10 * hiz_gl_integer(gl, GL_MAJOR_VERSION) + hiz_gl_integer(gl, GL_MINOR_VERSION);
    limits->texture_size = at_most(hiz_gl_integer(gl, GL_MAX_TEXTURE_SIZE), 32768);
    limits->texture_layers = hiz_gl_integer(gl, GL_MAX_ARRAY_TEXTURE_LAYERS);
    limits->subpixel_bits = hiz_gl_integer(gl, GL_SUBPIXEL_BITS);
    gl->features.texture_units = hiz_gl_integer(gl, GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS);
    gl->features.uniform_bindings = hiz_gl_integer(gl, GL_MAX_UNIFORM_BUFFER_BINDINGS);

    GLint workgroup_width = 0;
    gl->fn.GetIntegeri_v(GL_MAX_COMPUTE_WORK_GROUP_SIZE, 0, &workgroup_width);
    bool allows_256 = workgroup_width >= 256 &&
                      hiz_gl_integer(gl, GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS) >= 256 &&
                      hiz_gl_integer(gl, GL_MAX_COMPUTE_SHARED_MEMORY_SIZE) >= 32768;
    limits->workgroup_size = allows_256 ? 256 : 128;

    uint32_t outputs = hiz_gl_integer(gl, GL_MAX_COMBINED_SHADER_OUTPUT_RESOURCES);
    limits->images =
        at_most(hiz_gl_integer(gl, GL_MAX_COMPUTE_IMAGE_UNIFORMS), outputs) >= 8 ? 8 : 4;
    uint32_t bindings = at_most(hiz_gl_integer(gl, GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS), outputs);
    limits->storage_blocks =
        at_most(hiz_gl_integer(gl, GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS), bindings);
    limits->storage_alignment = hiz_gl_integer(gl, GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT);

    /* Shaders index words with 32 bits, and some drivers turn those into signed byte offsets. */
    GLint64 block_bytes = 0;
    gl->fn.GetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &block_bytes);
    limits->storage_bytes = (uint64_t)block_bytes < INT32_MAX ? block_bytes : INT32_MAX;
}

hiz_status hiz_gl_load(hiz_gl *gl, hiz_get_proc_address load)
{
    hiz_gpu *gpu = &gl->gpu;
    PFNGLGETSTRINGPROC get_string = (PFNGLGETSTRINGPROC)hiz_gl_find_function(&load, "glGetString");
    const char *version = get_string ? (const char *)get_string(GL_VERSION) : NULL;
    if (!version || !hiz_gl_find_function(&load, "glGetIntegerv"))
        return HIZ_FAIL(gpu, HIZ_ERROR_UNSUPPORTED,
                        "unsupported: no GL context is current, or get_proc_address does not find "
                        "OpenGL 1.1 functions such as glGetString");

    gpu->limits.is_es = strncmp(version, "OpenGL ES", strlen("OpenGL ES")) == 0;
    int loaded = gpu->limits.is_es
                     ? gladLoadGLES2ContextUserPtr(&gl->fn, hiz_gl_find_function, &load)
                     : gladLoadGLContextUserPtr(&gl->fn, hiz_gl_find_function, &load);
    /* With a version this new, glad fails only for want of memory. */
    if (!loaded && (gl->fn.VERSION_3_3 || gl->fn.ES_VERSION_3_1) && gl->fn.GetStringi)
        return HIZ_FAIL(gpu, HIZ_ERROR_MEMORY, "out of memory while loading GL");
    if (!loaded || !has_compute(&gl->fn) || !gl->fn.DispatchCompute)
        return HIZ_FAIL(gpu, HIZ_ERROR_UNSUPPORTED,
                        "unsupported: this GL context has no compute shaders that get_proc_address "
                        "finds; libhiz needs OpenGL 4.3, OpenGL ES 3.1, or OpenGL 3.3 with the "
                        "equivalent extensions");
    find_limits(gl);
    find_features(gl);
    return HIZ_OK;
}
