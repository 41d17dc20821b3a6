/* Turns any hiz_depth_source into a texture that source.glsl can read. */
#ifndef HIZ_SOURCE_H
#define HIZ_SOURCE_H

#include "lib/pyramid/make_uniforms.h"
#include "shaders/pyramid/parameters.h"

typedef struct {
    hiz_texture texture; /* the host's, or the copy */
    uint32_t viewport[4];
    uint32_t layer;
    uint32_t variant; /* SOURCE_IS_*, and the sample count */
    hiz_depth_precision precision;
} hiz_source;

/* The viewport must have `size`, or may have any if that is NULL. If kernels cannot read the source
 * in place, this appends a copy into `copy`, which the caller keeps for the next frame. */
hiz_status hiz_source_open(hiz_context *context, const hiz_depth_source *given,
                           const uint32_t *size, uint32_t view_count, hiz_texture *copy,
                           hiz_source *source);

hiz_source_parameters hiz_make_source_parameters(const hiz_source *source,
                                                 const hiz_conventions *conventions);

#endif
