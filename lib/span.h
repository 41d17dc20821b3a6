/* A validated hiz_array, or a stretch of one of the library's own buffers. */
#ifndef HIZ_SPAN_H
#define HIZ_SPAN_H

#include "lib/context.h"

typedef struct {
    GLuint buffer;
    const void *memory; /* until it is uploaded */
    uint64_t offset;
    uint32_t stride, element_bytes, count;
    /* How a sweep moves along it. With 0 it is a table, bound whole for every dispatch. */
    uint32_t objects_per_element;
} hiz_span;

/* Leaves room for a sweep to take at least 1,024 objects in the smallest block that GL allows. */
enum { HIZ_MAX_STRIDE = 8192 };

static inline hiz_span hiz_per_object(uint32_t count, uint32_t element_bytes)
{
    return (hiz_span){.stride = element_bytes,
                      .element_bytes = element_bytes,
                      .count = count,
                      .objects_per_element = 1};
}

static inline hiz_span hiz_table(uint32_t count, uint32_t element_bytes)
{
    return (hiz_span){.stride = element_bytes, .element_bytes = element_bytes, .count = count};
}

static inline hiz_span hiz_span_in(const hiz_gl_buffer *buffer, hiz_span span)
{
    span.buffer = buffer->name;
    return span;
}

/* From the first element's start to the last one's end. */
static inline uint64_t hiz_span_bytes(const hiz_span *span)
{
    return span->count ? (uint64_t)(span->count - 1) * span->stride + span->element_bytes : 0;
}

/* These complete a span that says what the array must hold, with its default stride. The span's
 * offset is added to the array's, and may wrap round to stand for a negative one. */
hiz_status hiz_read_input(hiz_context *context, const char *name, const hiz_array *array,
                          hiz_span *span);
hiz_status hiz_read_output(hiz_context *context, const char *name, const hiz_array *array,
                           hiz_span *span);

/* Moves a span of CPU memory into a scratch buffer, and leaves others alone. */
hiz_status hiz_span_upload(hiz_context *context, hiz_span *span, hiz_scratch scratch);

/* Waits for the GPU, and copies all hiz_span_bytes() of a span in a buffer to CPU memory. */
hiz_status hiz_span_download(hiz_context *context, const hiz_span *span, void *copy);

/* Whether any byte belongs to an element of both. */
bool hiz_spans_collide(const hiz_span *a, const hiz_span *b);

#endif
