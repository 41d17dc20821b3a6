/* Reads numbers from the command line. */
#ifndef TOOLS_NUMBER_H
#define TOOLS_NUMBER_H

#include <ctype.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Returns 0 unless the whole text is a finite number above 0. */
static inline float positive_number(const char *text)
{
    char *end = NULL;
    const float number = strtof(text, &end);
    return !*end && isnormal(number) && number > 0 ? number : 0;
}

/* Returns the number at `text` if it is from 1 to `most` and `terminator` follows it, or else 0. */
static inline uint32_t number_before(const char *text, char terminator, uint32_t most)
{
    char *end = NULL;
    const unsigned long long number = strtoull(text, &end, 10);
    return isdigit((unsigned char)*text) && *end == terminator && number <= most ? number : 0;
}

enum { MAX_SIZE = 16384 };

/* Returns whether `text` is WIDTHxHEIGHT, with each from 1 to MAX_SIZE. */
static inline bool read_size(const char *text, int *width, int *height)
{
    *width = (int)number_before(text, 'x', MAX_SIZE);
    *height = *width ? (int)number_before(strchr(text, 'x') + 1, '\0', MAX_SIZE) : 0;
    return *height != 0;
}

#endif
