/* These append the passes that build a pyramid. */
#ifndef HIZ_BUILD_H
#define HIZ_BUILD_H

#include "lib/pyramid/pyramid.h"
#include "lib/pyramid/source.h"

/* Validates a rebuild and appends all of its passes, for a warm-up. */
hiz_status hiz_rebuild_prepare(hiz_pyramid *pyramid, const hiz_rebuild_desc *given);
/* All levels of an N-buffer but the finest. The last pass marks the pyramid as built. */
hiz_status hiz_nbuffer_append(const hiz_pyramid *pyramid);
hiz_status hiz_mipmap_append(const hiz_pyramid *pyramid, const hiz_source *source);

#endif
