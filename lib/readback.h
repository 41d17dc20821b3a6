/* What a query does with a read-back ring, in this order. */
#ifndef HIZ_READBACK_H
#define HIZ_READBACK_H

#include "lib/span.h"

/* Requires a ring of this context with a free slot. */
hiz_status hiz_readback_check(hiz_context *context, const hiz_readback *readback);
hiz_status hiz_readback_reserve(hiz_readback *readback, uint32_t count);
/* Where the results go. */
hiz_span hiz_readback_next(const hiz_readback *readback, uint32_t count);
hiz_status hiz_readback_submit(hiz_readback *readback, uint32_t count, uint64_t tag);

#endif
