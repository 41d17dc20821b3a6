/* What a query does with a read-back ring, in this order. */
#ifndef HIZ_READBACK_H
#define HIZ_READBACK_H

#include "lib/core/arrays.h"

/* Requires a ring of this context with a free slot. */
hiz_status hiz_readback_check(hiz_context *context, const hiz_readback *readback);
hiz_status hiz_readback_reserve(hiz_readback *readback, uint32_t count);

/* Conditional rendering can drop the dispatch that writes the results, but not the fence after it.
 * So that dispatch also writes a serial number, and a ticket without it reads as all visible. */
typedef struct {
    hiz_buffer_view results, stamp;
    uint32_t serial;
} hiz_readback_target;

hiz_readback_target hiz_readback_next(const hiz_readback *readback, uint32_t count);
/* Call this once that dispatch is submitted. `visible` is the result word of a visible object. */
void hiz_readback_issue_ticket(hiz_readback *readback, uint32_t count, uint64_t tag,
                               uint32_t visible);

#endif
