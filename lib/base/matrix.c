#include "lib/base/matrix.h"

#include "hiz.h"

#include <math.h>

hiz_matrix hiz_matrix_read(const float *floats, uint32_t layout)
{
    hiz_matrix m;
    for (int i = 0; i < 16; i++)
        m.at[i / 4][i % 4] = floats[i];
    return layout == HIZ_MATRIX_ROW_MAJOR ? m : hiz_matrix_transpose(m);
}

hiz_matrix hiz_matrix_transpose(hiz_matrix m)
{
    hiz_matrix transposed;
    for (int i = 0; i < 16; i++)
        transposed.at[i / 4][i % 4] = m.at[i % 4][i / 4];
    return transposed;
}

hiz_matrix hiz_matrix_abs(hiz_matrix m)
{
    for (int i = 0; i < 16; i++)
        m.at[i / 4][i % 4] = fabs(m.at[i / 4][i % 4]);
    return m;
}

hiz_matrix hiz_matrix_multiply(hiz_matrix left, hiz_matrix right)
{
    hiz_matrix product = {0};
    for (int i = 0; i < 16; i++)
        for (int k = 0; k < 4; k++)
            product.at[i / 4][i % 4] += left.at[i / 4][k] * right.at[k][i % 4];
    return product;
}

static double cofactor(const hiz_matrix *m, int row, int column)
{
    const double *a = m->at[(row + 1) % 4], *b = m->at[(row + 2) % 4], *c = m->at[(row + 3) % 4];
    int x = (column + 1) % 4, y = (column + 2) % 4, z = (column + 3) % 4;
    double minor = a[x] * (b[y] * c[z] - b[z] * c[y]) + a[y] * (b[z] * c[x] - b[x] * c[z]) +
                   a[z] * (b[x] * c[y] - b[y] * c[x]);
    return (row + column) % 2 ? -minor : minor;
}

bool hiz_matrix_invert(hiz_matrix m, hiz_matrix *inverse)
{
    double determinant = 0;
    for (int row = 0; row < 4; row++)
        determinant += m.at[row][0] * cofactor(&m, row, 0);
    if (!isnormal(determinant))
        return false;
    for (int i = 0; i < 16; i++)
        inverse->at[i / 4][i % 4] = cofactor(&m, i % 4, i / 4) / determinant;
    return true;
}
