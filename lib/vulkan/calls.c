/* The calls of hiz_vulkan.h. */
#include "lib/core/call.h"
#include "lib/core/create.h"
#include "lib/core/descriptor.h"
#include "lib/gpu/vulkan/open.h"
#include "lib/shadow/litmap.h"

extern const uint32_t hiz_glsl_version_number;

/* These are to this header's descriptors what HIZ_CUTS is to the others. */
#define DESC(field) HIZ_INSIDE(hiz_vulkan_desc, field)
#define DESC_CUTS                                                                                  \
    (DESC(pipeline_cache) | DESC(get_instance_proc_addr) | DESC(instance) |                        \
     DESC(physical_device) | DESC(device) | DESC(enabled_features) | DESC(allocator) |             \
     DESC(flush) | DESC(flush_user) | DESC(log) | DESC(log_user) | DESC(message))
#define BINDING(field) HIZ_INSIDE(hiz_vulkan_bindings, field)
#define BINDINGS_CUTS                                                                              \
    (BINDING(sampler) | BINDING(storage) | BINDING(uniforms) | BINDING(mipmap) |                   \
     BINDING(mipmap_view))

static hiz_status open_vulkan(hiz_context *context, const void *given)
{
    hiz_vulkan_desc desc;
    HIZ_TRY(hiz_read_descriptor(context, "desc", given, &desc, sizeof desc, DESC_CUTS));
    HIZ_REQUIRE(context, desc.get_instance_proc_addr,
                "desc.get_instance_proc_addr is NULL; pass vkGetInstanceProcAddr");
    HIZ_REQUIRE(context, desc.instance && desc.physical_device && desc.device,
                "desc.%s is NULL; pass the host's own",
                !desc.instance ? "instance"
                : !desc.device ? "device"
                               : "physical_device");
    return hiz_open_vulkan(&desc, context->logger, &context->gpu);
}

hiz_status hiz_vulkan_context_create(const hiz_vulkan_desc *desc, hiz_context **context)
{
    hiz_vulkan_desc known;
    hiz_copy_known_fields(desc, &known, sizeof known, DESC_CUTS);
    const hiz_context_desc common = {.log = known.log,
                                     .log_user = known.log_user,
                                     .message = known.message,
                                     .message_size = known.message_size,
                                     .disabled_features = known.disabled_features};
    return hiz_context_open(&common, open_vulkan, desc, context);
}

static hiz_status refuse_opengl(hiz_context *context)
{
    return HIZ_FAIL(context, HIZ_ERROR_INVALID,
                    "this is an OpenGL context; the call needs one from hiz_vulkan_context_create");
}

#define VULKAN_CALL(handle, context, work)                                                         \
    HIZ_CALL(handle, context, (context)->gpu->limits.is_vulkan ? (work) : refuse_opengl(context))

hiz_status hiz_vulkan_begin(hiz_context *context, VkCommandBuffer command_buffer, uint64_t serial)
{
    return VULKAN_CALL(context, context, hiz_vk_begin(context->gpu, command_buffer, serial));
}

hiz_status hiz_vulkan_end(hiz_context *context)
{
    return VULKAN_CALL(context, context, hiz_vk_end(context->gpu));
}

hiz_status hiz_vulkan_finished(hiz_context *context, uint64_t serial)
{
    return VULKAN_CALL(context, context, hiz_vk_finished(context->gpu, serial));
}

static hiz_status get_bindings(hiz_pyramid *pyramid, hiz_vulkan_bindings *given)
{
    hiz_context *context = pyramid->context;
    hiz_vulkan_bindings bindings;
    HIZ_TRY(hiz_check_size(context, "bindings", given, BINDINGS_CUTS));
    hiz_copy_known_fields(given, &bindings, sizeof bindings, BINDINGS_CUTS);
    uint32_t version = bindings.glsl_version;
    if (version != 0 && version != hiz_glsl_version_number)
        return HIZ_FAIL(context, HIZ_ERROR_MISMATCH,
                        "bindings.glsl_version is 0x%08x, but this library's hiz.glsl is 0x%08x; "
                        "compile the shaders again with that",
                        version, hiz_glsl_version_number);
    bindings = hiz_vk_bindings(context->gpu, version ? &pyramid->keys : NULL, &pyramid->uniforms,
                               &pyramid->mipmap);
    bindings.glsl_version = version;
    hiz_write_output(given, &bindings, sizeof bindings);
    return HIZ_OK;
}

hiz_status hiz_vulkan_pyramid_bindings(hiz_pyramid *pyramid, hiz_vulkan_bindings *bindings)
{
    return VULKAN_CALL(pyramid, pyramid->context, get_bindings(pyramid, bindings));
}

hiz_status hiz_vulkan_litmap_bindings(hiz_litmap *litmap, hiz_vulkan_bindings *bindings)
{
    return VULKAN_CALL(litmap, litmap->context, get_bindings(litmap->pyramid, bindings));
}
