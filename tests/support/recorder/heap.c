#include "tests/support/recorder/heap.h"

#include "tests/support/recorder/parts.h"

heap_state heap;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void __real_free(void *block);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *block, size_t size);
void __wrap_free(void *block);

static bool fails(void)
{
    recorder.counts.allocations += heap.watching;
    return heap.watching && recorder_fails("malloc");
}

static void *counted(void *block)
{
    heap.blocks += block != NULL;
    return block;
}

void *__wrap_malloc(size_t size)
{
    return fails() ? NULL : counted(__real_malloc(size));
}

void *__wrap_calloc(size_t count, size_t size)
{
    return fails() ? NULL : counted(__real_calloc(count, size));
}

void *__wrap_realloc(void *block, size_t size)
{
    if (fails())
        return NULL;
    heap.blocks -= block != NULL;
    return counted(__real_realloc(block, size));
}

void __wrap_free(void *block)
{
    heap.blocks -= block != NULL;
    __real_free(block);
}

#ifdef __MINGW32__
/* MinGW's sscanf allocates, and is linked statically. Like any C library's, it is not watched. */
int __real___mingw_vsscanf(const char *text, const char *format, va_list arguments);
int __wrap___mingw_vsscanf(const char *text, const char *format, va_list arguments);
int __wrap___mingw_vsscanf(const char *text, const char *format, va_list arguments)
{
    const heap_state before = heap;
    heap.watching = false;
    const int count = __real___mingw_vsscanf(text, format, arguments);
    heap = before;
    return count;
}
#endif
/* NOLINTEND(bugprone-reserved-identifier) */
