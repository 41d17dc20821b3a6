/* What a world-to-clip matrix itself says about how it draws. */
#ifndef HIZ_PROJECTION_H
#define HIZ_PROJECTION_H

#include "lib/base/matrix.h"
#include "lib/pyramid/conventions.h"

/* 1 if z / w grows with the distance from the eye and -1 if it falls. 0 if the matrix has no eye,
 * or if rounding leaves that in doubt. */
int hiz_z_direction(hiz_matrix matrix);

/* Requires `count` finite matrices, none evidently transposed. `size` is the viewport's. */
hiz_status hiz_check_frustums(hiz_context *context, const char *name,
                              const hiz_conventions *conventions, const uint32_t size[2],
                              const float *matrices, uint32_t count);
/* The same for matrices that drew depth, which must also suit its direction and encoding. */
hiz_status hiz_check_projections(hiz_context *context, const char *name,
                                 const hiz_conventions *conventions, const uint32_t size[2],
                                 const float *matrices, uint32_t count);

#endif
