/* Counts and fails CPU allocations, in a program linked with --wrap for malloc, calloc, realloc and
 * free. The driver's own allocations are not seen. */
#ifndef TESTS_SUPPORT_RECORDER_HEAP_H
#define TESTS_SUPPORT_RECORDER_HEAP_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    bool watching; /* while set, allocations count and can fail like the recorder's GL ones */
    size_t blocks; /* allocated and not freed, watched or not */
} heap_state;

extern heap_state heap;

#endif
