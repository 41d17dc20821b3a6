#include "hiz.h"

uint32_t hiz_version(void)
{
    return HIZ_VERSION;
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
