/* What a query does with a read-back ring, in this order. */
#ifndef HIZ_READBACK_H
#define HIZ_READBACK_H

#include "lib/core/arrays.h"

/* Requires a ring of this context with a free slot. */
hiz_status hiz_readback_check(hiz_context *context, hiz_readback *readback);
/* Returns where the results go. The last of them must be written by the last dispatch that writes
 * any. */
hiz_status hiz_readback_reserve(hiz_readback *readback, uint32_t count, hiz_buffer_view *results);

typedef struct {
    uint64_t tag;
    uint32_t count;
    uint32_t visible; /* the result word of an object that every view sees */
    bool has_reasons;
} hiz_ticket_info;

/* Call this once those dispatches are submitted. */
void hiz_readback_issue_ticket(hiz_readback *readback, hiz_ticket_info info);

/* Drops all outstanding tickets but the newest, and frees their slots. On OpenGL that waits. */
hiz_status hiz_readback_keep_newest(hiz_readback *readback);

#endif
