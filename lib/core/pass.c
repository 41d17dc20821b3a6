#include "lib/core/pass.h"

#include "lib/base/numbers.h"

HIZ_KERNEL(clear);

/* A binding must start on the driver's alignment, so the kernel adds the rest of the offset. */
static void bind_array(const hiz_context *context, const hiz_pass *pass, uint32_t slot,
                       hiz_binding *binding)
{
    static const hiz_buffer_view absent;
    hiz_dispatch_parameters *parameters = pass->parameters;
    const hiz_buffer_view *given = &pass->arrays[slot].view;
    const hiz_buffer_view *view = hiz_has_buffer(given) && given->count ? given : &absent;
    uint64_t offset = view->offset, bytes = hiz_array_bytes(view);
    if (view->objects_per_element && parameters->object_count) {
        uint32_t last = (parameters->object_count - 1) / view->objects_per_element;
        offset += (uint64_t)(parameters->first_object / view->objects_per_element) * view->stride;
        bytes = (uint64_t)last * view->stride + view->element_bytes;
    }
    uint64_t skipped = offset % context->gpu->limits.storage_alignment;
    parameters->array_starts[slot / 4][slot % 4] = skipped / HIZ_WORD;
    parameters->array_strides[slot / 4][slot % 4] = view->stride / HIZ_WORD;
    binding->use = HIZ_USE_STORAGE;
    binding->access = pass->arrays[slot].access;
    binding->slot = slot;
    binding->buffer = view->buffer;
    binding->offset = offset - skipped;
    binding->size = skipped + bytes;
}

static uint32_t list_bindings(const hiz_context *context, const hiz_pass *pass,
                              hiz_binding bindings[HIZ_MAX_BINDINGS])
{
    uint32_t count = 0;
    if (pass->uniforms)
        bindings[count++] = (hiz_binding){HIZ_USE_UNIFORM, HIZ_READS, .buffer = *pass->uniforms};
    for (uint32_t slot = 0; slot < HIZ_MAX_TEXTURES && pass->textures[slot]; slot++)
        bindings[count++] =
            (hiz_binding){HIZ_USE_SAMPLED, HIZ_READS, slot, .texture = *pass->textures[slot]};
    for (uint32_t slot = 0; slot < HIZ_MAX_IMAGES && pass->images[slot].texture; slot++) {
        const hiz_pass_image *image = &pass->images[slot];
        bindings[count++] = (hiz_binding){
            HIZ_USE_IMAGE,         HIZ_WRITES,           slot, .texture = *image->texture,
            .level = image->level, .layer = image->layer};
    }
    for (uint32_t slot = 0; slot < HIZ_MAX_ARRAYS; slot++)
        if (pass->arrays[slot].access)
            bind_array(context, pass, slot, &bindings[count++]);
    if (pass->workgroups)
        bindings[count++] =
            (hiz_binding){HIZ_USE_INDIRECT, HIZ_READS, .buffer = pass->workgroups->buffer,
                          .offset = pass->workgroups->offset, .size = 3 * HIZ_WORD};
    return count;
}

static hiz_status dispatch_objects(hiz_context *context, const hiz_pass *pass, uint32_t first,
                                   uint32_t count, const uint32_t workgroups[3])
{
    pass->parameters->first_object = first;
    pass->parameters->object_count = count;
    hiz_binding bindings[HIZ_MAX_BINDINGS];
    hiz_dispatch dispatch = {.workgroups = {workgroups[0], workgroups[1], workgroups[2]},
                             .parameters = pass->parameters,
                             .parameter_bytes = pass->parameter_bytes,
                             .bindings = bindings,
                             .binding_count = list_bindings(context, pass, bindings)};
    HIZ_TRY(
        hiz_gpu_request_pipeline(context->gpu, pass->kernel, pass->variant, &dispatch.pipeline));
    /* With no objects the kernel is still compiled, as a warm-up expects. */
    return workgroups[0] > 0 ? hiz_gpu_dispatch(context->gpu, &dispatch) : HIZ_OK;
}

hiz_status hiz_dispatch_workgroups(hiz_context *context, const hiz_pass *pass, uint32_t x,
                                   uint32_t y, uint32_t z)
{
    return dispatch_objects(context, pass, 0, 0, (uint32_t[]){x, y, z});
}

hiz_status hiz_dispatch_grid(hiz_context *context, const hiz_pass *pass, uint32_t workgroup_width,
                             const uint32_t threads[2], uint32_t layers)
{
    uint32_t workgroup_height = context->gpu->limits.workgroup_size / workgroup_width;
    return hiz_dispatch_workgroups(context, pass, hiz_divide_up(threads[0], workgroup_width),
                                   hiz_divide_up(threads[1], workgroup_height), layers);
}

hiz_status hiz_dispatch_looping(hiz_context *context, const hiz_pass *pass, uint32_t count,
                                uint32_t workgroups)
{
    return dispatch_objects(context, pass, 0, count, (uint32_t[]){workgroups, 1, 1});
}

/* A multiple of 1,024, so that no tile, word of a mask or vector of results is split. */
uint32_t hiz_objects_per_chunk(const hiz_context *context, const hiz_pass *pass,
                               uint32_t objects_per_workgroup)
{
    const hiz_gpu_limits *limits = &context->gpu->limits;
    uint64_t most = (uint64_t)HIZ_MAX_WORKGROUPS * objects_per_workgroup;
    uint64_t room = limits->storage_bytes - limits->storage_alignment;
    for (int i = 0; i < HIZ_MAX_ARRAYS; i++) {
        const hiz_buffer_view *view = &pass->arrays[i].view;
        if (view->objects_per_element && hiz_has_buffer(view))
            most = hiz_min(most, room / view->stride * view->objects_per_element);
    }
    return hiz_max(most / 1024, 1) * 1024;
}

hiz_status hiz_dispatch_chunked(hiz_context *context, const hiz_pass *pass, uint32_t count,
                                uint32_t objects_per_workgroup)
{
    if (pass->workgroups)
        return hiz_dispatch_workgroups(context, pass, 1, 1, 1);
    uint32_t most = hiz_objects_per_chunk(context, pass, objects_per_workgroup), first = 0;
    do {
        uint32_t chunk = hiz_min(count - first, most);
        uint32_t workgroups =
            hiz_max(hiz_divide_up(chunk, objects_per_workgroup), pass->least_workgroups);
        HIZ_TRY(dispatch_objects(context, pass, first, chunk, (uint32_t[]){workgroups, 1, 1}));
        first += chunk;
    } while (first < count);
    return HIZ_OK;
}

hiz_status hiz_dispatch_clear(hiz_context *context, hiz_buffer_view view)
{
    view.objects_per_element = 1;
    hiz_clear_parameters parameters = {.element_words = view.element_bytes / HIZ_WORD};
    hiz_pass pass = {&clear_kernel, HIZ_PARAMETERS(parameters), .arrays = {hiz_writing(view)}};
    return hiz_dispatch_chunked(context, &pass, view.count,
                                CLEAR_ELEMENTS_PER_THREAD * context->gpu->limits.workgroup_size);
}
