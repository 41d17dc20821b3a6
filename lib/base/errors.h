/* Statuses, and the messages that go with them. */
#ifndef HIZ_ERRORS_H
#define HIZ_ERRORS_H

#include "hiz.h"

#include <stdio.h>

/* Has the compiler check a format. MinGW has two families of printf, and names the one in use. */
#if defined(__MINGW_PRINTF_FORMAT)
#define HIZ_PRINTF(at) __attribute__((format(__MINGW_PRINTF_FORMAT, at, (at) + 1)))
#elif defined(__GNUC__)
#define HIZ_PRINTF(at) __attribute__((format(printf, at, (at) + 1)))
#else
#define HIZ_PRINTF(at)
#endif

typedef struct {
    hiz_log log; /* the host's; may be NULL */
    void *log_user;
    char message[1024]; /* of the last failure */
} hiz_logger;

/* An error also becomes the logger's message. */
HIZ_PRINTF(3) void hiz_report(hiz_logger *logger, uint32_t level, const char *format, ...);

/* Returns from the calling function unless the status is HIZ_OK. */
#define HIZ_TRY(call)                                                                              \
    do {                                                                                           \
        hiz_status tried = (call);                                                                 \
        if (tried != HIZ_OK)                                                                       \
            return tried;                                                                          \
    } while (0)

/* Reports an error, and has the value `status`. `owner` is a context or a GPU. */
#define HIZ_FAIL(owner, status, ...)                                                               \
    (hiz_report((owner)->logger, HIZ_LOG_ERROR, __VA_ARGS__), (hiz_status)(status))

/* Returns HIZ_ERROR_INVALID from the calling function unless the condition holds. */
#define HIZ_REQUIRE(owner, condition, ...)                                                         \
    HIZ_TRY((condition) ? HIZ_OK : HIZ_FAIL(owner, HIZ_ERROR_INVALID, __VA_ARGS__))

#endif
