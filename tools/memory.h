/* Allocation for programs that have nothing better to do without memory than to stop.
 * Arrays of stb_ds.h stop in the same way. */
#ifndef TOOLS_MEMORY_H
#define TOOLS_MEMORY_H

#include <stdlib.h>

/* Zeroed elements, to be passed to free(). Never NULL: it says so on stderr and exits. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));

/* Drivers and importers do not check every allocation. After this call, a crash that follows a
 * failed allocation says so on stderr and exits. Other crashes stay as they are. */
void explain_crashes_for_memory(void);

#endif
