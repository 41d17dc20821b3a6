/* Seeded random numbers, the same on every platform: `rng r = {seed};`. */
#ifndef TESTS_SUPPORT_RANDOM_H
#define TESTS_SUPPORT_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
} rng;

uint32_t random_word(rng *r);
uint32_t random_below(rng *r, uint32_t limit);
double random_between(rng *r, double low, double high);
/* The distribution is log-uniform, so both ends must be positive. */
double random_scale(rng *r, double low, double high);
bool random_chance(rng *r, double probability);

#endif
