#include "tests/support/random.h"

#include <math.h>

/* SplitMix64, which gives unrelated streams for neighbouring seeds. */
uint32_t random_word(rng *r)
{
    uint64_t bits = r->state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return (uint32_t)(bits >> 32);
}

uint32_t random_below(rng *r, uint32_t limit)
{
    return (uint32_t)((uint64_t)random_word(r) * limit >> 32);
}

double random_between(rng *r, double low, double high)
{
    return low + (high - low) * random_word(r) * 0x1p-32;
}

double random_scale(rng *r, double low, double high)
{
    return exp(random_between(r, log(low), log(high)));
}

bool random_chance(rng *r, double probability)
{
    return random_between(r, 0, 1) < probability;
}
