/* Tells the host the version of libhiz, and its limits on this GPU. */
#include "lib/core/arrays.h"
#include "lib/core/call.h"
#include "lib/core/descriptor.h"
#include "shaders/core/limits.h"

uint32_t hiz_version(void)
{
    return HIZ_VERSION;
}

static hiz_status get_capabilities(hiz_context *context, hiz_capabilities *out)
{
    const hiz_gpu_limits *limits = &context->gpu->limits;
    HIZ_TRY(HIZ_CHECK_SIZE(context, "capabilities", out));
    hiz_capabilities capabilities = {
        .gl_version = limits->api_version,
        .is_es = limits->is_es,
        .features = (limits->has_subgroups ? HIZ_FEATURE_SUBGROUPS : 0) |
                    (limits->has_image_atomics ? HIZ_FEATURE_IMAGE_ATOMICS : 0),
        .max_size = limits->texture_size,
        .max_views = HIZ_MAX_VIEWS,
        .max_objects = HIZ_MAX_OBJECTS,
        .max_storage_blocks = limits->storage_blocks,
        .max_storage_block_bytes = limits->storage_bytes,
        .reads_multisampled_framebuffers = limits->copies_multisampled_depth,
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
