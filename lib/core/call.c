#include "lib/core/call.h"

#include <stdlib.h>
#include <string.h>

hiz_status hiz_fail_as_lost(hiz_context *context)
{
    return HIZ_FAIL(context, HIZ_ERROR_LOST, "%s",
                    context->gpu->is_lost ? "the context was abandoned"
                                          : "the device is lost; destroy the context's handles");
}

hiz_status hiz_end_call(hiz_context *context, hiz_status status)
{
    hiz_status compiled = hiz_gpu_end_call(context->gpu, status == HIZ_OK);
    if (context->gpu->has_lost_device)
        return hiz_fail_as_lost(context);
    return compiled == HIZ_OK ? status : compiled;
}

static hiz_status allocate(hiz_context *context, const char *name, size_t size, void *result)
{
    HIZ_REQUIRE(context, result, "%s is NULL; pass where the handle should go", name);
    hiz_context **handle = calloc(1, size);
    if (!handle)
        return HIZ_FAIL(context, HIZ_ERROR_MEMORY, "out of memory for a handle");
    *handle = context;
    context->references++;
    memcpy(result, &handle, sizeof handle);
    return HIZ_OK;
}

hiz_status hiz_handle_allocate(hiz_context *context, const char *name, size_t size, void *result)
{
    if (result)
        memcpy(result, &(void *){NULL}, sizeof(void *));
    return HIZ_CALL(context, context, allocate(context, name, size, result));
}

void hiz_handle_free(hiz_context *context, void *handle)
{
    free(handle);
    hiz_context_destroy(context);
}
