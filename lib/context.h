/* The context, and the frame around every public call. */
#ifndef HIZ_CONTEXT_H
#define HIZ_CONTEXT_H

#include "hiz.h"
#include "lib/gl/gl.h"

/* Each is shaders/<name>.comp. */
/* clang-format off */
#define HIZ_KERNELS(X) \
    X(rebuild) X(summit) X(blocks) X(nbuffer) X(mipmap) X(export) X(ranges) \
    X(query) X(append) X(branches) X(leaves) X(descend) X(history) \
    X(results) X(mask) X(slots) X(totals) X(compact) X(clear) \
    X(receivers) X(litmap) X(casters) X(intervals)
/* clang-format on */

#define HIZ_KERNEL_ENUMERATOR(name) hiz_kernel_##name,
typedef enum { HIZ_KERNELS(HIZ_KERNEL_ENUMERATOR) HIZ_KERNEL_COUNT } hiz_kernel;
enum { HIZ_MAX_VARIANTS = 256, HIZ_MAX_OBJECTS = 1 << 28 };

/* Buffers that a call may use until it returns. */
typedef enum {
    HIZ_SCRATCH_BOUNDS,
    HIZ_SCRATCH_TRANSFORMS,
    HIZ_SCRATCH_INDICES,
    HIZ_SCRATCH_LIVE_COUNT,
    HIZ_SCRATCH_TEMPLATES,
    HIZ_SCRATCH_VERDICTS,
    HIZ_SCRATCH_TALLY,
    HIZ_SCRATCH_CASTERS,
    HIZ_SCRATCH_COUNT
} hiz_scratch;

struct hiz_context {
    hiz_gl gl;
    hiz_log log;
    void *log_user;
    uint32_t references; /* the host's, and one for each handle made from it */
    bool is_lost;
    /* While set, passes compile and allocate but do not run. A call with several passes rehearses
     * first, so that it cannot fail with some outputs written. */
    bool is_rehearsing;
    bool is_compiling; /* some program is started, and not finished */
    hiz_gl_program programs[HIZ_KERNEL_COUNT][HIZ_MAX_VARIANTS];
    hiz_gl_buffer scratch[HIZ_SCRATCH_COUNT];
    hiz_gl_blitter blitter;
    char message[1024];
};

/* Returns from the calling function unless the status is HIZ_OK. */
#define HIZ_TRY(call)                                                                              \
    do {                                                                                           \
        hiz_status tried = (call);                                                                 \
        if (tried != HIZ_OK)                                                                       \
            return tried;                                                                          \
    } while (0)

/* Leaves a message, and has the value `status`. */
#define HIZ_FAIL(context, status, ...) (hiz_report(context, __VA_ARGS__), (hiz_status)(status))

/* Returns HIZ_ERROR_INVALID from the calling function unless the condition holds. */
#define HIZ_REQUIRE(context, condition, ...)                                                       \
    HIZ_TRY((condition) ? HIZ_OK : HIZ_FAIL(context, HIZ_ERROR_INVALID, __VA_ARGS__))

/* The body of a public call on a handle: runs `work`, then puts the host's state back. */
#define HIZ_CALL(handle, context, work)                                                            \
    (!(handle)            ? HIZ_ERROR_INVALID                                                      \
     : (context)->is_lost ? HIZ_FAIL(context, HIZ_ERROR_LOST, "the context was abandoned")         \
                          : hiz_finish_call(context, work))

void hiz_report(hiz_context *context, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
hiz_status hiz_end_rehearsal(hiz_context *context);
hiz_status hiz_finish_call(hiz_context *context, hiz_status status);

/* Zeroed memory for a handle, which keeps the context alive until hiz_handle_free(). */
void *hiz_handle_allocate(hiz_context *context, size_t size);
void hiz_handle_free(hiz_context *context, void *handle);

hiz_status hiz_reserve(hiz_context *context, hiz_gl_buffer *buffer, uint64_t size, GLenum usage,
                       const char *label);
/* Waits for the GPU if it is still writing. */
hiz_status hiz_read_buffer(hiz_context *context, const hiz_gl_buffer *buffer, uint64_t offset,
                           uint64_t size, void *data);
hiz_status hiz_create_texture(hiz_context *context, hiz_gl_texture_shape shape, const char *label,
                              hiz_gl_texture *texture);

/* ---- kernels.c ---- */

/* Starts to compile a variant, if that is still to do. */
hiz_status hiz_kernel_request(hiz_context *context, hiz_kernel kernel, uint32_t variant);
/* Waits until every requested variant can run. */
hiz_status hiz_kernels_await(hiz_context *context);
void hiz_kernels_destroy(hiz_context *context);

#endif
