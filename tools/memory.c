#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier): for sigaction */
#include "tools/memory.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static struct sigaction earlier_fault_action, earlier_abort_action;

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

/* If memory was not the cause, this restores the earlier handler. Returning then repeats the fault
 * or the abort, and that handler gets it. */
static void on_crash(int number)
{
    static const char message[] = "out of memory: a library failed to allocate, and cannot go on\n";
    if (errno == ENOMEM && write(STDERR_FILENO, message, sizeof message - 1) > 0)
        _exit(EXIT_FAILURE);
    sigaction(number, number == SIGSEGV ? &earlier_fault_action : &earlier_abort_action, NULL);
}

void explain_crashes_for_memory(void)
{
    const struct sigaction action = {.sa_handler = on_crash};
    sigaction(SIGSEGV, &action, &earlier_fault_action);
    sigaction(SIGABRT, &action, &earlier_abort_action);
}

/* By default stb_ds writes through a null pointer when an array cannot grow. */
#define STBDS_REALLOC(context, memory, bytes) checked(realloc(memory, bytes), bytes)
#define STBDS_FREE(context, memory) free(memory)
#define STB_DS_IMPLEMENTATION
#include <stb_ds.h>
