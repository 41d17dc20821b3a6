#ifndef DEMO_OPTIONS_H
#define DEMO_OPTIONS_H

#include <stdbool.h>
#include <stdint.h>

enum { EXIT_USAGE = 2 };

typedef struct {
    const char *scene, *cameras; /* NULL for the generated city, and for the scene's own views */
    const char *output;
    uint32_t kind, precision;
    int width, height;
    uint32_t boxes, walk_frames; /* 0 if not asked for */
    uint32_t view;               /* counted from 1 */
    bool window;
} demo_options;

/* Exits after --help or --version, and with EXIT_USAGE after saying what is wrong. */
demo_options options_parse(int argc, char **argv);

#endif
