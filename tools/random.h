/* Seeded numbers that are the same on every platform. */
#ifndef TOOLS_RANDOM_H
#define TOOLS_RANDOM_H

#include <stdint.h>

/* Knuth's 64-bit linear congruential generator. Any state is a good seed. */
static inline uint32_t random_bits(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 32);
}

static inline float random_between(uint64_t *state, float low, float high)
{
    return low + (high - low) * (float)(random_bits(state) >> 8) * 0x1p-24F;
}

#endif
