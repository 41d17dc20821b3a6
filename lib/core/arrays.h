/* Buffer views: a validated hiz_array, or a part of one of the library's own buffers. */
#ifndef HIZ_ARRAYS_H
#define HIZ_ARRAYS_H

#include "lib/core/context.h"

typedef struct {
    hiz_buffer buffer;
    const void *memory; /* until it is uploaded */
    uint64_t offset;
    uint32_t stride, element_bytes, count;
    /* A chunked dispatch binds only its own objects' elements. With 0 here, the view is a table
     * that kernels index at random, and every dispatch binds all of it. */
    uint32_t objects_per_element;
} hiz_buffer_view;

/* At this stride, a chunk of 1,024 objects still fits the smallest storage block that GL allows. */
enum { HIZ_MAX_STRIDE = 8192, HIZ_WORD = sizeof(uint32_t) };
/* A range of a table: its first element, and how many it has. */
enum { HIZ_RANGE_BYTES = 2 * HIZ_WORD };

static inline hiz_buffer_view hiz_table(uint32_t count, uint32_t element_bytes)
{
    return (hiz_buffer_view){
        .stride = element_bytes, .element_bytes = element_bytes, .count = count};
}

static inline hiz_buffer_view hiz_per_object(uint32_t count, uint32_t element_bytes)
{
    hiz_buffer_view view = hiz_table(count, element_bytes);
    view.objects_per_element = 1;
    return view;
}

static inline hiz_buffer_view hiz_in_buffer(const hiz_buffer *buffer, hiz_buffer_view view)
{
    view.buffer = *buffer;
    return view;
}

static inline bool hiz_has_buffer(const hiz_buffer_view *view)
{
    return view->buffer.handle != 0;
}

/* From the first element's start to the last one's end. */
static inline uint64_t hiz_array_bytes(const hiz_buffer_view *view)
{
    return view->count ? (uint64_t)(view->count - 1) * view->stride + view->element_bytes : 0;
}

/* These validate an array. On entry, the view says what it must hold, and has the default stride.
 * The view's offset is added to the array's, and may wrap round to stand for a negative one. */
hiz_status hiz_read_input(hiz_context *context, const char *name, const hiz_array *array,
                          hiz_buffer_view *view);
hiz_status hiz_read_output(hiz_context *context, const char *name, const hiz_array *array,
                           hiz_buffer_view *view);

/* Requires that one storage block can hold the whole view. */
hiz_status hiz_check_table_size(hiz_context *context, const char *name,
                                const hiz_buffer_view *view);

/* Moves a view of CPU memory into a scratch buffer, and leaves other views alone. */
hiz_status hiz_array_upload(hiz_context *context, hiz_buffer_view *view, hiz_scratch scratch);

/* Waits for the GPU, and copies all hiz_array_bytes() of a view of a buffer to CPU memory. */
hiz_status hiz_array_download(hiz_context *context, const hiz_buffer_view *view, void *copy);

/* Widens the elements to whole vectors, if they are aligned and the buffer has room for the last.
 */
bool hiz_widen_to_vectors(hiz_buffer_view *view, uint32_t vector_bytes);

/* Whether any byte belongs to an element of both. */
bool hiz_arrays_overlap(const hiz_buffer_view *a, const hiz_buffer_view *b);

#endif
