/* Counts the GL context's objects, the library's among them. */
#ifndef BENCH_GL_USAGE_H
#define BENCH_GL_USAGE_H

typedef struct {
    double objects;
    double buffer_megabytes;
} gl_usage;

gl_usage gl_usage_measure(void);

#endif
