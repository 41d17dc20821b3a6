/* Compiles the kernels' variants on demand. */
#include "lib/context.h"

#include <stdio.h>

#define DECLARE_SOURCE(name) extern const char hiz_shader_##name##_comp[];
HIZ_KERNELS(DECLARE_SOURCE)

#define DESCRIBE_KERNEL(name) {"hiz " #name, hiz_shader_##name##_comp},
static const struct {
    const char *label, *source;
} kernels[] = {HIZ_KERNELS(DESCRIBE_KERNEL)};

hiz_status hiz_kernel_request(hiz_context *context, hiz_kernel kernel, uint32_t variant)
{
    hiz_gl_program *program = &context->programs[kernel][variant];
    if (program->name)
        return HIZ_OK;
    const hiz_gl_limits *limits = &context->gl.limits;
    char text[160];
    if (context->log) {
        (void)snprintf(text, sizeof text, "compiling %s, variant %u", kernels[kernel].label,
                       variant);
        context->log(context->log_user, HIZ_LOG_INFO, text);
    }
    (void)snprintf(text, sizeof text,
                   "#define VARIANT %u\n#define GROUP_SIZE %u\n#define IMAGE_COUNT %u\n"
                   "#define STORAGE_BLOCKS %u\n#define INLINES_UNIFORMS %d\n",
                   variant, limits->group_size, limits->images, limits->storage_blocks,
                   limits->inlines_uniforms);
    if (!hiz_gl_program_start(&context->gl, text, kernels[kernel].source, program))
        return HIZ_FAIL(context, HIZ_ERROR_DRIVER, "the driver could not create the shader %s",
                        kernels[kernel].label);
    context->is_compiling = true;
    return HIZ_OK;
}

static hiz_status finish(hiz_context *context, int kernel, int variant)
{
    hiz_gl_program *program = &context->programs[kernel][variant];
    const char *label = kernels[kernel].label;
    char log[768] = "no reason given";
    if (!program->shader || hiz_gl_program_finish(&context->gl, label, program, log, sizeof log))
        return HIZ_OK;
    return HIZ_FAIL(context, HIZ_ERROR_DRIVER, "the driver rejected the shader %s, variant %d: %s",
                    label, variant, log);
}

hiz_status hiz_kernels_await(hiz_context *context)
{
    hiz_status status = HIZ_OK;
    for (int kernel = 0; context->is_compiling && kernel < HIZ_KERNEL_COUNT; kernel++)
        for (int variant = 0; variant < HIZ_MAX_VARIANTS; variant++)
            if (finish(context, kernel, variant) != HIZ_OK)
                status = HIZ_ERROR_DRIVER;
    context->is_compiling = false;
    return status;
}

void hiz_kernels_destroy(hiz_context *context)
{
    for (int kernel = 0; kernel < HIZ_KERNEL_COUNT; kernel++)
        for (int variant = 0; variant < HIZ_MAX_VARIANTS; variant++)
            hiz_gl_program_destroy(&context->gl, &context->programs[kernel][variant]);
}
