/* Folds the host's conventions and matrices into the one form that the shaders know. */
#ifndef HIZ_MAKE_UNIFORMS_H
#define HIZ_MAKE_UNIFORMS_H

#include "lib/base/matrix.h"
#include "lib/pyramid/conventions.h"
#include "lib/pyramid/layout.h"
#include "shaders/pyramid/uniforms.h"

hiz_status hiz_check_origin(hiz_context *context, const char *name, const double *origin);

/* What is known of the depth test that made a source. */
typedef struct {
    double step; /* between neighbouring values of a fixed-point format; 0 for floats */
    bool is_multisampled;
    bool is_depth_format; /* or was copied from one, and so was clamped to 1 */
} hiz_depth_precision;

/* The greatest depth that a source can hold: 1 or infinity. */
float hiz_depth_ceiling(const hiz_conventions *conventions, hiz_depth_precision precision);

hiz_depth_uniforms hiz_make_depth_uniforms(const hiz_conventions *conventions,
                                           hiz_depth_precision precision);
/* Replaces the HIZ_PIXEL_SLACK in a sample_reach with what this driver and viewport need. */
float hiz_exact_reach(float sample_reach, uint32_t subpixel_bits, const uint32_t size[2]);
/* `origin` may be NULL. */
hiz_origin_uniforms hiz_make_origin_uniforms(const double *origin);
hiz_view_uniforms hiz_fold_view(const hiz_conventions *conventions, const uint32_t size[2],
                                hiz_matrix matrix);

static inline hiz_view_uniforms hiz_make_view_uniforms(const hiz_conventions *conventions,
                                                       const uint32_t size[2],
                                                       const float floats[16])
{
    return hiz_fold_view(conventions, size, hiz_matrix_read(floats, conventions->matrix_layout));
}

/* Only the fields that follow from the layout are set. */
hiz_pyramid_uniforms hiz_make_layout_uniforms(const hiz_layout *layout);

#endif
