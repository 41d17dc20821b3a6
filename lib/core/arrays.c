#include "lib/core/arrays.h"

#include "lib/base/numbers.h"
#include "lib/core/descriptor.h"

#include <inttypes.h>

static hiz_status import_buffer(hiz_context *context, const char *name, const hiz_array *array,
                                hiz_buffer_view *view)
{
    HIZ_TRY(hiz_gpu_import_buffer(context->gpu, name, array, &view->buffer));
    uint64_t size = view->buffer.size, bytes = hiz_array_bytes(view);
    HIZ_REQUIRE(context, bytes == 0 || (view->offset <= size && bytes <= size - view->offset),
                "%s.buffer holds %" PRIu64 " bytes, too few for %u elements at offset %" PRIu64
                " and stride %u",
                name, size, view->count, view->offset, view->stride);
    return HIZ_OK;
}

hiz_status hiz_check_table_size(hiz_context *context, const char *name, const hiz_buffer_view *view)
{
    const hiz_gpu_limits *limits = &context->gpu->limits;
    uint64_t bytes = hiz_array_bytes(view);
    if (view->offset % limits->storage_alignment + bytes <= limits->storage_bytes)
        return HIZ_OK;
    return HIZ_FAIL(context, HIZ_ERROR_LIMIT,
                    "%s spans %" PRIu64 " bytes, past this driver's max_storage_block_bytes of "
                    "%" PRIu64 "; lower its capacity or split the query",
                    name, bytes, limits->storage_bytes);
}

static hiz_status read_layout(hiz_context *context, const char *name, const hiz_array *array,
                              hiz_buffer_view *view)
{
    HIZ_REQUIRE(context, array->flags == 0, "%s.flags must be 0", name);
    HIZ_REQUIRE(context, array->offset % 4 == 0,
                "%s.offset is %" PRIu64 "; make it a multiple of 4", name, array->offset);
    HIZ_REQUIRE(context, array->stride % 4 == 0, "%s.stride is %u; make it a multiple of 4", name,
                array->stride);
    HIZ_REQUIRE(context, array->stride == 0 || array->stride >= view->element_bytes,
                "%s.stride is %u, less than an element's %u bytes", name, array->stride,
                view->element_bytes);
    if (array->stride > HIZ_MAX_STRIDE)
        return HIZ_FAIL(context, HIZ_ERROR_LIMIT, "%s.stride is %u, past the limit of %d", name,
                        array->stride, HIZ_MAX_STRIDE);
    HIZ_REQUIRE(context, array->offset >= 0 - view->offset,
                "%s.offset is %" PRIu64 ", so second_offset reaches before the array's start", name,
                array->offset);
    view->offset += array->offset;
    view->stride = array->stride ? array->stride : view->stride;
    return HIZ_OK;
}

hiz_status hiz_read_input(hiz_context *context, const char *name, const hiz_array *array,
                          hiz_buffer_view *view)
{
    hiz_array given;
    HIZ_TRY(HIZ_READ(context, name, array, &given));
    HIZ_TRY(read_layout(context, name, &given, view));
    bool has_buffer = given.buffer || given.vulkan_buffer;
    HIZ_REQUIRE(context, !has_buffer || !given.memory, "%s has both a buffer and memory; give one",
                name);
    /* An empty container may well have no storage at all. */
    HIZ_REQUIRE(context, has_buffer || given.memory || view->count == 0,
                "%s has neither a buffer nor memory; give one", name);
    view->memory = given.memory;
    if (!view->objects_per_element)
        HIZ_TRY(hiz_check_table_size(context, name, view));
    return has_buffer ? import_buffer(context, name, &given, view) : HIZ_OK;
}

hiz_status hiz_read_output(hiz_context *context, const char *name, const hiz_array *array,
                           hiz_buffer_view *view)
{
    HIZ_TRY(hiz_read_input(context, name, array, view));
    HIZ_REQUIRE(context, !view->memory,
                "%s.memory is set, but outputs go to a buffer; use a hiz_readback to reach the CPU",
                name);
    return HIZ_OK;
}

hiz_status hiz_array_upload(hiz_context *context, hiz_buffer_view *view, hiz_scratch scratch)
{
    if (!view->memory || view->count == 0)
        return HIZ_OK;
    hiz_buffer *buffer = &context->scratch[scratch];
    HIZ_TRY(hiz_gpu_upload(context->gpu, buffer, hiz_array_bytes(view),
                           (const char *)view->memory + view->offset));
    view->buffer = *buffer;
    view->memory = NULL;
    view->offset = 0;
    return HIZ_OK;
}

/* The bytes go through a buffer of our own, because the host's need not allow mapping. */
static hiz_status download(hiz_gpu *gpu, const hiz_buffer_view *view, hiz_buffer *staging,
                           void *copy)
{
    uint64_t bytes = hiz_array_bytes(view);
    HIZ_TRY(hiz_gpu_reserve(gpu, staging, bytes, HIZ_BUFFER_READBACK, "hiz download"));
    HIZ_TRY(hiz_gpu_copy(gpu, &view->buffer, view->offset, bytes, staging));
    HIZ_TRY(hiz_gpu_submit(gpu));
    return hiz_gpu_read_buffer(gpu, staging, 0, bytes, copy);
}

hiz_status hiz_array_download(hiz_context *context, const hiz_buffer_view *view, void *copy)
{
    HIZ_TRY(hiz_gpu_require_waiting(context->gpu, "give the objects in CPU memory"));
    hiz_buffer staging = {0};
    hiz_status status = download(context->gpu, view, &staging, copy);
    hiz_gpu_release_buffer(context->gpu, &staging);
    return status;
}

/* The index of the first element that ends after that byte, or one past the last. */
static uint64_t first_ending_after(const hiz_buffer_view *view, uint64_t byte)
{
    uint64_t first_end = view->offset + view->element_bytes;
    return byte < first_end ? 0 : hiz_min((byte - first_end) / view->stride + 1, view->count);
}

bool hiz_arrays_overlap(const hiz_buffer_view *a, const hiz_buffer_view *b)
{
    if (!hiz_has_buffer(a) || a->buffer.handle != b->buffer.handle || !a->count)
        return false;
    /* Two fields of one struct interleave without touching, so this compares elements. It can stop
     * once the two strides are in step again, since the pattern then repeats. */
    uint64_t first = first_ending_after(b, a->offset);
    for (uint64_t i = first; i < b->count; i++) {
        uint64_t start = b->offset + i * b->stride, next = first_ending_after(a, start);
        if (next == a->count)
            return false;
        if (a->offset + next * a->stride < start + b->element_bytes)
            return true;
        if (i > first && (i - first) * b->stride % a->stride == 0)
            return false;
    }
    return false;
}

bool hiz_widen_to_vectors(hiz_buffer_view *view, uint32_t vector_bytes)
{
    hiz_buffer_view wide = *view;
    wide.element_bytes = hiz_divide_up(view->element_bytes, vector_bytes) * vector_bytes;
    if ((view->offset | view->stride) % vector_bytes != 0 ||
        (view->count > 0 && view->offset + hiz_array_bytes(&wide) > view->buffer.size))
        return false;
    *view = wide;
    return true;
}
