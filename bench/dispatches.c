#include "bench/dispatches.h"

#include <epoxy/egl.h>
#include <string.h>

static uint64_t count;

void GLAPIENTRY dispatch_counted(GLuint x, GLuint y, GLuint z)
{
    count++;
    glDispatchCompute(x, y, z);
}

static void GLAPIENTRY dispatch_indirect_counted(GLintptr offset)
{
    count++;
    glDispatchComputeIndirect(offset);
}

hiz_proc dispatches_get_proc_address(const char *name)
{
    if (!strcmp(name, "glDispatchCompute"))
        return (hiz_proc)dispatch_counted;
    if (!strcmp(name, "glDispatchComputeIndirect"))
        return (hiz_proc)dispatch_indirect_counted;
    return eglGetProcAddress(name);
}

uint64_t dispatches_so_far(void)
{
    return count;
}
