#include "lib/core/context.h"

#include <stdlib.h>

void hiz_context_destroy(hiz_context *context)
{
    if (!context || --context->references > 0)
        return;
    for (int i = 0; i < HIZ_SCRATCH_COUNT; i++)
        hiz_gpu_release_buffer(context->gpu, &context->scratch[i]);
    hiz_gpu_close(context->gpu);
    free(context->rounded_transforms);
    free(context);
}

void hiz_context_abandon(hiz_context *context)
{
    if (context)
        context->gpu->is_lost = true;
}

const char *hiz_context_message(const hiz_context *context)
{
    return context ? context->logger->message : "context is NULL";
}
