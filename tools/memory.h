/* Allocation that ends the program when memory runs out. Arrays of stb_ds.h do the same. */
#ifndef TOOLS_MEMORY_H
#define TOOLS_MEMORY_H

#include <stdlib.h>

/* Returns zeroed elements, to be passed to free(). On failure it prints a message and exits. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));

/* Drivers and importers do not check every allocation. After this call, a crash that follows a
 * failed allocation prints "out of memory" and exits. Other crashes are not affected. */
void explain_crashes_for_memory(void);

#endif
