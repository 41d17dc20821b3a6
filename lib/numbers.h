/* Small arithmetic that many files need. */
#ifndef HIZ_NUMBERS_H
#define HIZ_NUMBERS_H

#include <stdint.h>
#include <string.h>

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

/* Never 0, which new storage holds. */
static inline uint32_t hiz_next_serial(uint32_t serial)
{
    return serial % INT32_MAX + 1;
}

/* A float as a word of a job or a record. */
static inline uint32_t hiz_float_word(double value)
{
    float rounded = (float)value;
    uint32_t word;
    memcpy(&word, &rounded, sizeof word);
    return word;
}

#endif
