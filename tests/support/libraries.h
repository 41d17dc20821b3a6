/* The system's own way to find a function in a shared library. */
#ifndef TESTS_SUPPORT_LIBRARIES_H
#define TESTS_SUPPORT_LIBRARIES_H

/* NULL if either is missing. The library stays loaded. */
void *find_in_library(const char *path, const char *name);

#endif
