/* Folds the host's conventions and matrices into the one form that the shaders know. */
#ifndef HIZ_VIEW_H
#define HIZ_VIEW_H

#include "lib/conventions.h"

hiz_status hiz_check_origin(hiz_context *context, const char *name, const double *origin);

/* What is known of the depth test that made a source. */
typedef struct {
    double step; /* between neighbouring values of a fixed-point format; 0 for floats */
    bool is_multisampled;
    bool is_depth_format; /* or was copied from one, and so was clamped to 1 */
} hiz_depth_precision;

/* The greatest depth that a source can hold: 1 or infinity. */
double hiz_depth_ceiling(const hiz_conventions *conventions, hiz_depth_precision precision);

/* These write their words of a record. */
void hiz_record_depth(const hiz_conventions *conventions, hiz_depth_precision precision,
                      uint32_t *record);
void hiz_record_origin(const double *origin, uint32_t *words);
void hiz_record_view(const hiz_conventions *conventions, const uint32_t size[2],
                     const float floats[16], uint32_t *words);

#endif
