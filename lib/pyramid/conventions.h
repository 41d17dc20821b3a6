/* Validates how the host says that it draws. */
#ifndef HIZ_CONVENTIONS_H
#define HIZ_CONVENTIONS_H

#include "lib/core/context.h"

/* Copies and validates the conventions, and fills in their defaults. */
hiz_status hiz_read_conventions(hiz_context *context, const char *name,
                                const hiz_conventions *given, hiz_conventions *conventions);

static inline bool hiz_is_encoded(const hiz_conventions *conventions)
{
    return conventions->encoding > HIZ_ENCODING_PROJECTED;
}

#endif
