/* Turns any hiz_depth_source into a texture that source.glsl can read. */
#ifndef HIZ_SOURCE_H
#define HIZ_SOURCE_H

#include "lib/view.h"

typedef struct {
    hiz_gl_texture texture; /* the host's, or the copy */
    uint32_t viewport[4];
    uint32_t layer;
    uint32_t variant; /* SOURCE_IS_* */
    hiz_depth_precision precision;
} hiz_source;

/* The viewport must have `size`, or may have any if that is NULL. What shaders cannot read in
 * place goes into `copy`, which the caller keeps for the next frame. */
hiz_status hiz_source_open(hiz_context *context, const hiz_depth_source *given,
                           const uint32_t *size, uint32_t view_count, hiz_gl_texture *copy,
                           hiz_source *source);

/* Writes the SOURCE_* words. */
void hiz_source_describe(const hiz_source *source, const hiz_conventions *conventions,
                         uint32_t *job);

#endif
