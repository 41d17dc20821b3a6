#include "lib/span.h"

#include "lib/descriptor.h"
#include "lib/numbers.h"

#include <inttypes.h>

static hiz_status check_buffer(hiz_context *context, const char *name, const hiz_span *span)
{
    uint64_t size = 0, bytes = hiz_span_bytes(span);
    hiz_gl_buffer_state state = hiz_gl_inspect_buffer(&context->gl, span->buffer, &size);
    HIZ_REQUIRE(context, state != HIZ_GL_BUFFER_UNKNOWN,
                "%s.buffer is %u, which is no buffer of this GL context", name, span->buffer);
    HIZ_REQUIRE(context, state != HIZ_GL_BUFFER_MAPPED,
                "%s.buffer is mapped; unmap it, or map it persistently", name);
    HIZ_REQUIRE(context, bytes == 0 || (span->offset <= size && bytes <= size - span->offset),
                "%s.buffer holds %" PRIu64 " bytes, too few for %u elements at offset %" PRIu64
                " and stride %u",
                name, size, span->count, span->offset, span->stride);
    if (bytes > 0)
        hiz_gl_note_host_buffer(&context->gl, span->buffer);
    return HIZ_OK;
}

static hiz_status check_table_size(hiz_context *context, const char *name, const hiz_span *span)
{
    const hiz_gl_limits *limits = &context->gl.limits;
    uint64_t bytes = hiz_span_bytes(span);
    if (span->objects_per_element ||
        span->offset % limits->storage_alignment + bytes <= limits->storage_bytes)
        return HIZ_OK;
    return HIZ_FAIL(context, HIZ_ERROR_LIMIT,
                    "%s spans %" PRIu64 " bytes, past this driver's max_storage_block_bytes of "
                    "%" PRIu64 "; lower its capacity or split the query",
                    name, bytes, limits->storage_bytes);
}

static hiz_status read_layout(hiz_context *context, const char *name, const hiz_array *array,
                              hiz_span *span)
{
    HIZ_REQUIRE(context, array->flags == 0, "%s.flags must be 0", name);
    HIZ_REQUIRE(context, array->offset % 4 == 0,
                "%s.offset is %" PRIu64 "; make it a multiple of 4", name, array->offset);
    HIZ_REQUIRE(context, array->stride % 4 == 0, "%s.stride is %u; make it a multiple of 4", name,
                array->stride);
    HIZ_REQUIRE(context, array->stride == 0 || array->stride >= span->element_bytes,
                "%s.stride is %u, less than an element's %u bytes", name, array->stride,
                span->element_bytes);
    if (array->stride > HIZ_MAX_STRIDE)
        return HIZ_FAIL(context, HIZ_ERROR_LIMIT, "%s.stride is %u, past the limit of %d", name,
                        array->stride, HIZ_MAX_STRIDE);
    HIZ_REQUIRE(context, array->offset >= 0 - span->offset,
                "%s.offset is %" PRIu64 ", so second_offset reaches before the array's start", name,
                array->offset);
    span->offset += array->offset;
    span->stride = array->stride ? array->stride : span->stride;
    return HIZ_OK;
}

hiz_status hiz_read_input(hiz_context *context, const char *name, const hiz_array *array,
                          hiz_span *span)
{
    hiz_array given;
    HIZ_TRY(HIZ_READ(context, name, array, &given));
    HIZ_TRY(read_layout(context, name, &given, span));
    HIZ_REQUIRE(context, !given.buffer || !given.memory,
                "%s has both a buffer and memory; give one", name);
    /* An empty container may well have no storage at all. */
    HIZ_REQUIRE(context, given.buffer || given.memory || span->count == 0,
                "%s has neither a buffer nor memory; give one", name);
    span->buffer = given.buffer;
    span->memory = given.memory;
    HIZ_TRY(check_table_size(context, name, span));
    return span->buffer ? check_buffer(context, name, span) : HIZ_OK;
}

hiz_status hiz_read_output(hiz_context *context, const char *name, const hiz_array *array,
                           hiz_span *span)
{
    HIZ_TRY(hiz_read_input(context, name, array, span));
    HIZ_REQUIRE(context, !span->memory,
                "%s.memory is set, but outputs go to a buffer; use a hiz_readback to reach the CPU",
                name);
    return HIZ_OK;
}

hiz_status hiz_span_upload(hiz_context *context, hiz_span *span, hiz_scratch scratch)
{
    if (!span->memory || span->count == 0)
        return HIZ_OK;
    hiz_gl_buffer *buffer = &context->scratch[scratch];
    uint64_t bytes = hiz_span_bytes(span);
    HIZ_TRY(hiz_reserve(context, buffer, bytes, GL_STREAM_DRAW, "hiz upload"));
    if (!hiz_gl_buffer_replace(&context->gl, buffer->name, bytes,
                               (const char *)span->memory + span->offset))
        return HIZ_FAIL(context, HIZ_ERROR_MEMORY, "out of memory to upload %" PRIu64 " bytes",
                        bytes);
    span->buffer = buffer->name;
    span->memory = NULL;
    span->offset = 0;
    return HIZ_OK;
}

/* Through a buffer of our own, because the host's need not allow mapping. */
hiz_status hiz_span_download(hiz_context *context, const hiz_span *span, void *copy)
{
    hiz_gl *gl = &context->gl;
    hiz_gl_buffer staging = {0};
    uint64_t bytes = hiz_span_bytes(span);
    hiz_status status = hiz_reserve(context, &staging, bytes, GL_STREAM_READ, "hiz download");
    if (status == HIZ_OK) {
        hiz_gl_buffer_copy(gl, span->buffer, span->offset, staging.name, 0, bytes);
        status = hiz_read_buffer(context, &staging, 0, bytes, copy);
    }
    hiz_gl_buffer_destroy(gl, &staging);
    return status;
}

/* The index of the first element that ends after that byte, or one past the last. */
static uint64_t first_ending_after(const hiz_span *span, uint64_t byte)
{
    uint64_t first_end = span->offset + span->element_bytes;
    return byte < first_end ? 0 : hiz_min((byte - first_end) / span->stride + 1, span->count);
}

bool hiz_spans_collide(const hiz_span *a, const hiz_span *b)
{
    if (!a->buffer || a->buffer != b->buffer || !a->count)
        return false;
    /* Two fields of one struct interleave without touching. Past b's first element beside a, the
     * pattern repeats once the strides are in step. */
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
