/* 4x4 matrices in double precision. */
#ifndef HIZ_MATRIX_H
#define HIZ_MATRIX_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    double at[4][4]; /* row, column */
} hiz_matrix;

/* From 16 floats in that HIZ_MATRIX_* layout. */
hiz_matrix hiz_matrix_read(const float *floats, uint32_t layout);
hiz_matrix hiz_matrix_transpose(hiz_matrix m);
hiz_matrix hiz_matrix_abs(hiz_matrix m);
hiz_matrix hiz_matrix_multiply(hiz_matrix left, hiz_matrix right);
/* False if it is singular. */
bool hiz_matrix_invert(hiz_matrix m, hiz_matrix *inverse);

#endif
