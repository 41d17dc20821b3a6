/* The self-test's second part: a rough wall with pinholes, and small boxes behind it. */
#ifndef HIZ_DIAGNOSTICS_PINHOLES_H
#define HIZ_DIAGNOSTICS_PINHOLES_H

#include "lib/core/context.h"

static const hiz_conventions hiz_self_test_conventions = {
    sizeof(hiz_conventions), .depth = HIZ_DEPTH_STANDARD, .clip = HIZ_CLIP_ZERO_TO_ONE,
    .matrix_layout = HIZ_MATRIX_COLUMN_MAJOR};

/* `readback` has a free slot. */
hiz_status hiz_test_pinholes(hiz_context *context, hiz_readback *readback);

#endif
