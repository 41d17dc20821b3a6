/* The cache of compiled kernels. */
#include "lib/gpu/backend.h"

#include <stdlib.h>

static void unlink_and_release(hiz_gpu *gpu, hiz_pipeline **link)
{
    hiz_pipeline *pipeline = *link;
    *link = pipeline->next;
    if (!gpu->is_lost)
        gpu->backend->release_pipeline(gpu, pipeline);
    free(pipeline);
}

hiz_status hiz_gpu_request_pipeline(hiz_gpu *gpu, const hiz_kernel *kernel, uint32_t variant,
                                    const hiz_pipeline **pipeline)
{
    for (*pipeline = gpu->pipelines; *pipeline; *pipeline = (*pipeline)->next)
        if ((*pipeline)->kernel.source == kernel->source && (*pipeline)->variant == variant)
            return HIZ_OK;

    hiz_pipeline *created = calloc(1, gpu->backend->pipeline_size);
    if (!created)
        return HIZ_FAIL(gpu, HIZ_ERROR_MEMORY, "out of memory for the shader %s", kernel->label);
    *created = (hiz_pipeline){.next = gpu->pipelines, .kernel = *kernel, .variant = variant};
    *pipeline = gpu->pipelines = created;
    gpu->is_compiling = true;
    hiz_report(gpu->logger, HIZ_LOG_INFO, "compiling %s, variant %u", kernel->label, variant);
    hiz_status status = gpu->backend->start_pipeline(gpu, created);
    if (status != HIZ_OK)
        unlink_and_release(gpu, &gpu->pipelines);
    return status;
}

hiz_status hiz_pipelines_await(hiz_gpu *gpu)
{
    hiz_status result = HIZ_OK;
    for (hiz_pipeline **link = &gpu->pipelines; gpu->is_compiling && *link;) {
        hiz_status status = (*link)->is_ready ? HIZ_OK : gpu->backend->await_pipeline(gpu, *link);
        if (status == HIZ_OK) {
            (*link)->is_ready = true;
            link = &(*link)->next;
        } else {
            result = status;
            unlink_and_release(gpu, link);
        }
    }
    gpu->is_compiling = false;
    return result;
}

void hiz_pipelines_release(hiz_gpu *gpu)
{
    while (gpu->pipelines)
        unlink_and_release(gpu, &gpu->pipelines);
}
