#include "lib/core/create.h"

#include "lib/core/descriptor.h"
#include "lib/gpu/gl/open.h"

#include <stdio.h>
#include <stdlib.h>

static hiz_status set_up_context(hiz_context *context, uint32_t disabled_features,
                                 hiz_gpu_opener *open_gpu, const void *given)
{
    HIZ_TRY(hiz_check_flags(context, "desc.disabled_features", disabled_features,
                            HIZ_FEATURE_SUBGROUPS | HIZ_FEATURE_IMAGE_ATOMICS));
    HIZ_TRY(open_gpu(context, given));
    if (disabled_features & HIZ_FEATURE_SUBGROUPS)
        context->gpu->limits.has_subgroups = false;
    if (disabled_features & HIZ_FEATURE_IMAGE_ATOMICS)
        context->gpu->limits.has_image_atomics = false;
    return HIZ_OK;
}

hiz_status hiz_context_open(const hiz_context_desc *known, hiz_gpu_opener *open_gpu,
                            const void *given, hiz_context **context)
{
    if (context)
        *context = NULL;
    hiz_status status = HIZ_ERROR_MEMORY;
    hiz_context *created = calloc(1, sizeof *created);
    if (created) {
        created->logger->log = known->log;
        created->logger->log_user = known->log_user;
        created->references = 1;
        status = context ? set_up_context(created, known->disabled_features, open_gpu, given)
                         : HIZ_FAIL(created, HIZ_ERROR_INVALID,
                                    "context is NULL; pass where the handle should go");
    }
    if (known->message)
        (void)snprintf(known->message, known->message_size, "%s",
                       created ? created->logger->message : "out of memory");
    if (status == HIZ_OK)
        *context = created;
    else
        free(created);
    return status;
}

static hiz_status open_opengl(hiz_context *context, const void *given)
{
    hiz_context_desc desc;
    HIZ_TRY(HIZ_READ(context, "desc", given, &desc));
    HIZ_TRY(hiz_check_flags(context, "desc.flags", desc.flags, HIZ_CONTEXT_NO_STATE_RESTORE));
    HIZ_REQUIRE(context, desc.get_proc_address,
                "desc.get_proc_address is NULL; pass eglGetProcAddress or its like");
    return hiz_open_opengl(&desc, context->logger, &context->gpu);
}

hiz_status hiz_context_create(const hiz_context_desc *desc, hiz_context **context)
{
    /* Even a descriptor that is refused says where the reason goes. */
    hiz_context_desc known;
    hiz_copy_known_fields(desc, &known, sizeof known, HIZ_CUTS(&known));
    return hiz_context_open(&known, open_opengl, desc, context);
}
