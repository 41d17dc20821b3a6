/* Small arithmetic that many files need. */
#ifndef HIZ_NUMBERS_H
#define HIZ_NUMBERS_H

#include <stdint.h>

static inline uint64_t hiz_min(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t hiz_max(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static inline uint64_t hiz_divide_up(uint64_t value, uint64_t divisor)
{
    return (value + divisor - 1) / divisor;
}

static inline uint32_t hiz_log2_up(uint64_t value)
{
    uint32_t exponent = 0;
    while (((uint64_t)1 << exponent) < value)
        exponent++;
    return exponent;
}

/* A serial number is never 0, which is what new storage holds. */
static inline uint32_t hiz_next_serial(uint32_t serial)
{
    return serial % INT32_MAX + 1;
}

/* A linear congruential generator. It is seeded, so that a diagnosis is the same each time. */
static inline uint32_t hiz_random_below(uint64_t *state, uint32_t limit)
{
    *state = *state * 6364136223846793005U + 1;
    return (uint32_t)((*state >> 32) * limit >> 32);
}

#endif
