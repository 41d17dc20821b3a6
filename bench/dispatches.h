/* Counts compute dispatches on their way to the driver. */
#ifndef BENCH_DISPATCHES_H
#define BENCH_DISPATCHES_H

#include <epoxy/gl.h>
#include <hiz.h>

/* Wraps eglGetProcAddress, so that the dispatches of a libhiz context are counted. */
hiz_proc dispatches_get_proc_address(const char *name);

/* Baselines call this in place of glDispatchCompute. */
void GLAPIENTRY dispatch_counted(GLuint x, GLuint y, GLuint z);

uint64_t dispatches_so_far(void);

#endif
