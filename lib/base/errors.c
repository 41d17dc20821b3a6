#include "lib/base/errors.h"

#include <stdarg.h>
#include <stdio.h>

void hiz_report(hiz_logger *logger, uint32_t level, const char *format, ...)
{
    char info[sizeof logger->message];
    char *text = level == HIZ_LOG_ERROR ? logger->message : info;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof info, format, arguments);
    va_end(arguments);
    if (logger->log)
        logger->log(logger->log_user, level, text);
}

const char *hiz_status_name(hiz_status status)
{
#define NAME(constant) [constant] = #constant
    static const char *const names[] = {
        NAME(HIZ_OK),           NAME(HIZ_ERROR_INVALID), NAME(HIZ_ERROR_UNSUPPORTED),
        NAME(HIZ_ERROR_LIMIT),  NAME(HIZ_ERROR_MEMORY),  NAME(HIZ_ERROR_HOST_STATE),
        NAME(HIZ_ERROR_DRIVER), NAME(HIZ_ERROR_LOST),    NAME(HIZ_FULL),
        NAME(HIZ_PENDING),      NAME(HIZ_EMPTY),         NAME(HIZ_ERROR_MISMATCH),
    };
#undef NAME
    return (uint32_t)status < sizeof names / sizeof *names ? names[status] : "unknown status";
}
