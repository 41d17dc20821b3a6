#include "lib/context.h"

#include "lib/descriptor.h"
#include "lib/span.h"
#include "shaders/record.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void hiz_report(hiz_context *context, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(context->message, sizeof context->message, format, arguments);
    va_end(arguments);
    if (context->log)
        context->log(context->log_user, HIZ_LOG_ERROR, context->message);
}

hiz_status hiz_end_rehearsal(hiz_context *context)
{
    context->is_rehearsing = false;
    return hiz_kernels_await(context);
}

hiz_status hiz_finish_call(hiz_context *context, hiz_status status)
{
    hiz_status compiled = hiz_end_rehearsal(context);
    hiz_gl_end_call(&context->gl);
    return compiled == HIZ_OK ? status : compiled;
}

static hiz_status open_gl(hiz_context *context, hiz_get_proc_address get_proc_address)
{
    switch (hiz_gl_open(&context->gl, get_proc_address)) {
    case HIZ_GL_OPEN:
        return HIZ_OK;
    case HIZ_GL_NO_MEMORY:
        return HIZ_FAIL(context, HIZ_ERROR_MEMORY, "out of memory while loading GL");
    case HIZ_GL_NO_CONTEXT:
        return HIZ_FAIL(context, HIZ_ERROR_UNSUPPORTED,
                        "unsupported: no GL context is current, or get_proc_address does not find "
                        "OpenGL 1.1 functions such as glGetString");
    default:
        return HIZ_FAIL(context, HIZ_ERROR_UNSUPPORTED,
                        "unsupported: this GL context has no compute shaders that get_proc_address "
                        "finds; libhiz needs OpenGL 4.3, OpenGL ES 3.1, or OpenGL 3.3 with the "
                        "equivalent extensions");
    }
}

static hiz_status join_gl(hiz_context *context, const hiz_context_desc *given)
{
    hiz_context_desc desc;
    HIZ_TRY(HIZ_READ(context, "desc", given, &desc));
    HIZ_TRY(hiz_check_flags(context, "desc.flags", desc.flags, HIZ_CONTEXT_NO_STATE_RESTORE));
    HIZ_TRY(hiz_check_flags(context, "desc.disabled_features", desc.disabled_features,
                            HIZ_FEATURE_SUBGROUPS | HIZ_FEATURE_IMAGE_ATOMICS));
    HIZ_REQUIRE(context, desc.get_proc_address,
                "desc.get_proc_address is NULL; pass eglGetProcAddress or its like");

    hiz_gl *gl = &context->gl;
    HIZ_TRY(open_gl(context, desc.get_proc_address));
    gl->keeps_bindings = desc.flags & HIZ_CONTEXT_NO_STATE_RESTORE;
    if (desc.disabled_features & HIZ_FEATURE_SUBGROUPS)
        gl->limits.has_subgroups = false;
    if (desc.disabled_features & HIZ_FEATURE_IMAGE_ATOMICS)
        gl->limits.has_image_atomics = false;
    return HIZ_OK;
}

hiz_status hiz_context_create(const hiz_context_desc *desc, hiz_context **context)
{
    /* Even a descriptor that is refused says where the reason goes. */
    hiz_context_desc known;
    hiz_copy_known_fields(desc, &known, sizeof known, HIZ_CUTS(&known));
    if (context)
        *context = NULL;

    hiz_status status = HIZ_ERROR_MEMORY;
    hiz_context *created = calloc(1, sizeof *created);
    if (created) {
        created->log = known.log;
        created->log_user = known.log_user;
        created->references = 1;
        status = context ? join_gl(created, desc)
                         : HIZ_FAIL(created, HIZ_ERROR_INVALID,
                                    "context is NULL; pass where the handle should go");
    }
    if (known.message)
        (void)snprintf(known.message, known.message_size, "%s",
                       created ? created->message : "out of memory");
    if (status == HIZ_OK)
        *context = created;
    else
        free(created);
    return status;
}

static void delete_gl_objects(hiz_context *context)
{
    hiz_gl *gl = &context->gl;
    hiz_kernels_destroy(context);
    for (int i = 0; i < HIZ_SCRATCH_COUNT; i++)
        hiz_gl_buffer_destroy(gl, &context->scratch[i]);
    hiz_gl_blitter_destroy(gl, &context->blitter);
    hiz_gl_close(gl);
}

void hiz_context_destroy(hiz_context *context)
{
    if (!context || --context->references > 0)
        return;
    if (!context->is_lost)
        delete_gl_objects(context);
    free(context);
}

void hiz_context_abandon(hiz_context *context)
{
    if (context)
        context->is_lost = true;
}

const char *hiz_context_message(const hiz_context *context)
{
    return context ? context->message : "context is NULL";
}

static hiz_status get_capabilities(hiz_context *context, hiz_capabilities *out)
{
    const hiz_gl_limits *limits = &context->gl.limits;
    HIZ_TRY(HIZ_CHECK_SIZE(context, "capabilities", out));
    hiz_capabilities capabilities = {
        .gl_version = limits->version,
        .is_es = limits->is_es,
        .features = (limits->has_subgroups ? HIZ_FEATURE_SUBGROUPS : 0) |
                    (limits->has_image_atomics ? HIZ_FEATURE_IMAGE_ATOMICS : 0),
        .max_size = limits->texture_size,
        .max_views = HIZ_MAX_VIEWS,
        .max_objects = HIZ_MAX_OBJECTS,
        .max_storage_blocks = limits->storage_blocks,
        .max_storage_block_bytes = limits->storage_bytes,
        .reads_multisampled_framebuffers = !limits->is_es,
        .reads_multisampled_arrays = limits->has_multisample_arrays,
        .reads_cube_map_arrays = limits->has_cube_arrays,
        .max_stride = HIZ_MAX_STRIDE};
    hiz_write_output(out, &capabilities, sizeof capabilities);
    return HIZ_OK;
}

hiz_status hiz_context_get_capabilities(hiz_context *context, hiz_capabilities *capabilities)
{
    return HIZ_CALL(context, context, get_capabilities(context, capabilities));
}

void *hiz_handle_allocate(hiz_context *context, size_t size)
{
    void *handle = calloc(1, size);
    if (handle)
        context->references++;
    else
        hiz_report(context, "out of memory for a handle");
    return handle;
}

void hiz_handle_free(hiz_context *context, void *handle)
{
    free(handle);
    hiz_context_destroy(context);
}

hiz_status hiz_reserve(hiz_context *context, hiz_gl_buffer *buffer, uint64_t size, GLenum usage,
                       const char *label)
{
    if (hiz_gl_buffer_reserve(&context->gl, buffer, size, usage, label))
        return HIZ_OK;
    return HIZ_FAIL(context, HIZ_ERROR_MEMORY, "out of GPU memory for %" PRIu64 " bytes (%s)", size,
                    label);
}

hiz_status hiz_read_buffer(hiz_context *context, const hiz_gl_buffer *buffer, uint64_t offset,
                           uint64_t size, void *data)
{
    if (hiz_gl_buffer_read(&context->gl, buffer->name, offset, size, data))
        return HIZ_OK;
    return HIZ_FAIL(context, HIZ_ERROR_MEMORY, "the driver could not map %" PRIu64 " bytes", size);
}

hiz_status hiz_create_texture(hiz_context *context, hiz_gl_texture_shape shape, const char *label,
                              hiz_gl_texture *texture)
{
    if (hiz_gl_texture_create(&context->gl, shape, label, texture))
        return HIZ_OK;
    return HIZ_FAIL(context, HIZ_ERROR_MEMORY, "out of GPU memory for %ux%ux%u texels (%s)",
                    shape.width, shape.height, shape.layers, label);
}
