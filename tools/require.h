/* Calls to libhiz that a program cannot do without: on failure these say why, and exit. */
#ifndef TOOLS_REQUIRE_H
#define TOOLS_REQUIRE_H

#include <hiz.h>

void require_hiz(const hiz_context *context, hiz_status status);

/* Joins the current GL context. */
hiz_context *require_hiz_context(hiz_get_proc_address get_proc_address);

#endif
