/* 4x4 matrices in double precision, which cglm does not have. */
#ifndef TESTS_SUPPORT_ALGEBRA_H
#define TESTS_SUPPORT_ALGEBRA_H

#include "tests/support/support.h"

typedef struct {
    double at[4];
} dvec4;

typedef struct {
    double at[4][4]; /* row, column */
} dmat4;

dmat4 widened(const matrix *narrow);
matrix narrowed(const dmat4 *wide);
dmat4 translation(const double offset[3]);
dmat4 random_rotation(rng *r);
dmat4 product(dmat4 left, dmat4 right);
/* The result is not finite for a singular matrix. */
dmat4 inverse(dmat4 m);
dvec4 apply(const dmat4 *m, dvec4 v);
/* Applies the matrix and divides by w. */
dvec4 project(const dmat4 *m, dvec4 v);
/* These three ignore w, and a vector that they return has a w of 0. */
double dot(dvec4 a, dvec4 b);
dvec4 cross(dvec4 a, dvec4 b);
dvec4 unit(dvec4 v);

#endif
