#include "tests/support/algebra.h"

dmat4 widened(const matrix *narrow)
{
    dmat4 wide;
    for (int i = 0; i < 16; i++)
        wide.at[i % 4][i / 4] = narrow->m[i];
    return wide;
}

matrix narrowed(const dmat4 *wide)
{
    matrix narrow;
    for (int i = 0; i < 16; i++)
        narrow.m[i] = (float)wide->at[i % 4][i / 4];
    return narrow;
}

dmat4 translation(const double offset[3])
{
    return (dmat4){
        {{1, 0, 0, offset[0]}, {0, 1, 0, offset[1]}, {0, 0, 1, offset[2]}, {0, 0, 0, 1}}};
}

/* The angle about each axis is often zero or tiny, because that leaves faces edge-on. */
dmat4 random_rotation(rng *r)
{
    dmat4 rotation = widened(&identity_matrix);
    for (int axis = 0; axis < 3; axis++) {
        if (random_chance(r, 0.3))
            continue;
        const double angle =
            random_chance(r, 0.2) ? random_scale(r, 1e-7, 1e-2) : random_between(r, -3.2, 3.2);
        const int u = (axis + 1) % 3;
        const int v = (axis + 2) % 3;
        dmat4 turn = widened(&identity_matrix);
        turn.at[u][u] = turn.at[v][v] = cos(angle);
        turn.at[v][u] = sin(angle);
        turn.at[u][v] = -turn.at[v][u];
        rotation = product(turn, rotation);
    }
    return rotation;
}

dmat4 product(dmat4 left, dmat4 right)
{
    dmat4 result = {0};
    for (int row = 0; row < 4; row++)
        for (int k = 0; k < 4; k++)
            for (int column = 0; column < 4; column++)
                result.at[row][column] += left.at[row][k] * right.at[k][column];
    return result;
}

static double cofactor(const dmat4 *m, int row, int column)
{
    const double *a = m->at[(row + 1) % 4];
    const double *b = m->at[(row + 2) % 4];
    const double *c = m->at[(row + 3) % 4];
    const int x = (column + 1) % 4;
    const int y = (column + 2) % 4;
    const int z = (column + 3) % 4;
    const double minor = a[x] * (b[y] * c[z] - b[z] * c[y]) + a[y] * (b[z] * c[x] - b[x] * c[z]) +
                         a[z] * (b[x] * c[y] - b[y] * c[x]);
    return (row + column) % 2 ? -minor : minor;
}

dmat4 inverse(dmat4 m)
{
    double determinant = 0;
    for (int column = 0; column < 4; column++)
        determinant += m.at[3][column] * cofactor(&m, 3, column);
    dmat4 result;
    for (int i = 0; i < 16; i++)
        result.at[i % 4][i / 4] = cofactor(&m, i / 4, i % 4) / determinant;
    return result;
}

dvec4 apply(const dmat4 *m, dvec4 v)
{
    dvec4 result = {0};
    for (int row = 0; row < 4; row++)
        for (int column = 0; column < 4; column++)
            result.at[row] += m->at[row][column] * v.at[column];
    return result;
}

dvec4 project(const dmat4 *m, dvec4 v)
{
    const dvec4 p = apply(m, v);
    return (dvec4){{p.at[0] / p.at[3], p.at[1] / p.at[3], p.at[2] / p.at[3], 1}};
}

double dot(dvec4 a, dvec4 b)
{
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

dvec4 cross(dvec4 a, dvec4 b)
{
    return (dvec4){{a.at[1] * b.at[2] - a.at[2] * b.at[1], a.at[2] * b.at[0] - a.at[0] * b.at[2],
                    a.at[0] * b.at[1] - a.at[1] * b.at[0]}};
}

dvec4 unit(dvec4 v)
{
    const double length = sqrt(dot(v, v));
    return (dvec4){{v.at[0] / length, v.at[1] / length, v.at[2] / length}};
}
