/* Folds the host's conventions and matrices into the one form that the shaders know. */
#ifndef HIZ_VIEW_H
#define HIZ_VIEW_H

#include "lib/context.h"

/* Validates a copy, and fills in its defaults. */
hiz_status hiz_read_conventions(hiz_context *context, const char *name,
                                const hiz_conventions *given, hiz_conventions *conventions);

hiz_status hiz_check_matrices(hiz_context *context, const char *name, const float *matrices,
                              uint32_t count);
hiz_status hiz_check_origin(hiz_context *context, const char *name, const double *origin);

/* What is known of the depth test that made a source. */
typedef struct {
    double step; /* between neighbouring values of a fixed-point format; 0 for floats */
    bool is_multisampled;
} hiz_depth_precision;

/* These write their words of a record. */
void hiz_record_depth(const hiz_conventions *conventions, hiz_depth_precision precision,
                      uint32_t *record);
void hiz_record_origin(const double *origin, uint32_t *words);
void hiz_record_view(const hiz_conventions *conventions, const uint32_t size[2],
                     const float matrix[16], const double *origin, uint32_t *words);

#endif
