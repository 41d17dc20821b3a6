/* 4x4 matrices in double precision. */
#ifndef HIZ_MATRIX_H
#define HIZ_MATRIX_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    double at[4][4]; /* row, column */
} hiz_matrix;

static inline double hiz_dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* From 16 floats in that HIZ_MATRIX_* layout. */
hiz_matrix hiz_matrix_read(const float *floats, uint32_t layout);
hiz_matrix hiz_matrix_transpose(hiz_matrix m);
hiz_matrix hiz_matrix_abs(hiz_matrix m);
hiz_matrix hiz_matrix_multiply(hiz_matrix left, hiz_matrix right);
/* False if it is singular. */
bool hiz_matrix_invert(hiz_matrix m, hiz_matrix *inverse);

#endif
