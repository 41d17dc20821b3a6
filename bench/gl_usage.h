/* Counts the objects and the buffer memory of the GL context, including libhiz's. */
#ifndef BENCH_GL_USAGE_H
#define BENCH_GL_USAGE_H

typedef struct {
    double objects;
    double buffer_megabytes;
} gl_usage;

gl_usage gl_usage_measure(void);

#endif
