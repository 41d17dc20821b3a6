/* 4x4 matrices in double precision, which cglm does not have. */
#ifndef TESTS_SUPPORT_ALGEBRA_H
#define TESTS_SUPPORT_ALGEBRA_H

#include "tests/support/support.h"

typedef struct {
    double at[4];
} vector;

typedef struct {
    double at[4][4]; /* row, column */
} mapping;

mapping widened(const matrix *narrow);
matrix narrowed(const mapping *wide);
mapping translation(const double offset[3]);
mapping random_rotation(rng *r);
mapping product(mapping left, mapping right);
/* Not finite for a singular matrix. */
mapping inverse(mapping m);
vector apply(const mapping *m, vector v);
/* The same, divided by w. */
vector project(const mapping *m, vector v);

#endif
