#include "tools/memory.h"

#include <stdio.h>

static void *checked(void *memory, size_t bytes)
{
    if (!memory) {
        fprintf(stderr, "out of memory for %zu more bytes\n", bytes);
        exit(EXIT_FAILURE);
    }
    return memory;
}

void *allocate(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size), count * size);
}

/* The stb library's own arrays would write through a null pointer when they cannot grow. */
#define STBDS_REALLOC(context, memory, bytes) checked(realloc(memory, bytes), bytes)
#define STBDS_FREE(context, memory) free(memory)
#define STB_DS_IMPLEMENTATION
#include <stb_ds.h>
