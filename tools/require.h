/* Wrappers for libhiz calls that must succeed. On failure they print the reason and exit. */
#ifndef TOOLS_REQUIRE_H
#define TOOLS_REQUIRE_H

#include <hiz.h>

void require_hiz(const hiz_context *context, hiz_status status);

/* Creates a libhiz context in the current GL context. */
hiz_context *require_hiz_context(hiz_get_proc_address get_proc_address);

#endif
