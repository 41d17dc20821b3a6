/* The self-test's second part: a rough wall with pinholes, and small boxes behind it. */
#ifndef HIZ_DIAGNOSTICS_PINHOLES_H
#define HIZ_DIAGNOSTICS_PINHOLES_H

#include "lib/context.h"

/* `readback` has a free slot. */
hiz_status hiz_test_pinholes(hiz_context *context, hiz_readback *readback);

#endif
