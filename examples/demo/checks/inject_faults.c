/* This file is linked into a copy of the demo with --wrap, to show that the demo's checks can fail.
 * The environment variable INJECT_FAULT chooses the fault. */
#include <errno.h>
#include <hiz.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

hiz_status real_query(hiz_pyramid *pyramid,
                      const hiz_query_desc *desc) __asm__("__real_hiz_query_aabbs");
hiz_status faulty_query(hiz_pyramid *pyramid,
                        const hiz_query_desc *desc) __asm__("__wrap_hiz_query_aabbs");

static bool is_chosen(const char *fault)
{
    const char *chosen = getenv("INJECT_FAULT");
    return chosen && !strcmp(chosen, fault);
}

hiz_status faulty_query(hiz_pyramid *pyramid, const hiz_query_desc *desc)
{
    hiz_query_desc faulty = *desc;
    if (is_chosen("drop-small"))
        faulty.min_size = 20;
    if (is_chosen("exhaust")) {
        static volatile char *volatile unchecked;
        unchecked = malloc(PTRDIFF_MAX);
        *unchecked = 0;
    }
    if (is_chosen("abort")) {
        errno = 0;
        abort();
    }
    if (is_chosen("repeat") && real_query(pyramid, desc) == HIZ_OK)
        faulty.history = NULL;
    return real_query(pyramid, &faulty);
}
