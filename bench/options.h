/* hiz-bench's command line. */
#ifndef BENCH_OPTIONS_H
#define BENCH_OPTIONS_H

#include "bench/bench.h"

typedef enum { SIZE_DEFAULT, SIZE_FULL, SIZE_QUICK, SIZE_SMOKE } size_choice;

typedef struct {
    screen screen; /* zero for the usual sizes */
    size_choice size;
    uint64_t selected; /* bit i stands for sections[i] */
    const char *csv;
    float near; /* of the scenes that are named; 0 for their own */
    char **scenes;
    int scene_count;
} options;

/* Exits after --help, or with status 2 after a mistake. */
options options_parse(int argc, char **argv);

#endif
