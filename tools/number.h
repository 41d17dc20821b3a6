/* Reads a number from the command line. */
#ifndef TOOLS_NUMBER_H
#define TOOLS_NUMBER_H

#include <math.h>
#include <stdlib.h>

/* Returns 0 unless the whole text is a finite number above 0. */
static inline float positive_number(const char *text)
{
    char *end = NULL;
    const float number = strtof(text, &end);
    return !*end && isnormal(number) && number > 0 ? number : 0;
}

#endif
