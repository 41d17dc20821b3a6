/* Sets of (instance, template) pairs, for comparing outputs whose order is not specified. All are
 * released after the test. */
#ifndef TESTS_SUPPORT_PAIR_SET_H
#define TESTS_SUPPORT_PAIR_SET_H

#include "tests/support/support.h"

typedef struct {
    uint32_t instance;
    uint32_t part; /* a cluster, or else a level, or else a mesh */
} pair;

typedef struct {
    uint32_t count;
    const pair *pairs; /* sorted */
} pair_set;

/* Sorts the pairs in place, and fails the test if one occurs twice. */
pair_set make_pair_set(pair *pairs, uint32_t count);
/* Fails the test if the two have a pair in common. */
pair_set disjoint_union(pair_set a, pair_set b);
bool has_pair(pair_set set, pair wanted);

#define assert_pairs_within(inner, outer) assert_pairs_within_at(inner, outer, __FILE__, __LINE__)
#define assert_same_pairs(a, b) assert_same_pairs_at(a, b, __FILE__, __LINE__)
void assert_pairs_within_at(pair_set inner, pair_set outer, const char *file, int line);
void assert_same_pairs_at(pair_set a, pair_set b, const char *file, int line);

#endif
