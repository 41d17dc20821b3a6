/* The frame around every public call, and the memory of handles. */
#ifndef HIZ_CALL_H
#define HIZ_CALL_H

#include "lib/core/context.h"

#include <stddef.h>

/* The body of a public call on a handle: runs `work`, then puts the host's state back. */
#define HIZ_CALL(handle, context, work)                                                            \
    (!(handle)                                                    ? HIZ_ERROR_INVALID              \
     : (context)->gpu->is_lost || (context)->gpu->has_lost_device ? hiz_fail_as_lost(context)      \
                                                                  : hiz_end_call(context, work))

hiz_status hiz_fail_as_lost(hiz_context *context);
hiz_status hiz_end_call(hiz_context *context, hiz_status status);

/* Starts a create call. `result` is the host's pointer to its handle, which gets NULL or zeroed
 * memory. A handle's first field is its context, which it keeps alive until hiz_handle_free(). */
hiz_status hiz_handle_allocate(hiz_context *context, const char *name, size_t size, void *result);
void hiz_handle_free(hiz_context *context, void *handle);

#endif
