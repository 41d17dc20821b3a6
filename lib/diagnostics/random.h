/* Seeded random numbers, so that a diagnosis is the same each time. */
#ifndef HIZ_DIAGNOSTICS_RANDOM_H
#define HIZ_DIAGNOSTICS_RANDOM_H

#include <stdint.h>

/* The high bits of a linear congruential generator, scaled to the limit. */
static inline uint32_t hiz_random_below(uint64_t *state, uint32_t limit)
{
    *state = *state * 6364136223846793005U + 1;
    return (uint32_t)((*state >> 32) * limit >> 32);
}

#endif
