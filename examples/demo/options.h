#ifndef DEMO_OPTIONS_H
#define DEMO_OPTIONS_H

#include "tools/scene_culler.h"

enum { EXIT_USAGE = 2 };

typedef enum { CITY_DEFAULT, CITY_PLAIN, CITY_DETAILED } city_choice;

typedef struct {
    const char *scene, *cameras; /* NULL for the generated city, and for the scene's own views */
    const char *output;
    city_choice city;
    culling_options culling;
    uint32_t draw_modes; /* bit m is set if draw_mode m was asked for, or is shown by default */
    float near;          /* 0 for the views' own */
    int width, height;
    uint32_t boxes, walk_frames; /* 0 if not asked for */
    uint32_t view;               /* counted from 1 */
    bool window;
} demo_options;

/* Exits after --help or --version, and with EXIT_USAGE after saying what is wrong. */
demo_options options_parse(int argc, char **argv);

static inline bool options_are_still(const demo_options *options)
{
    return !options->window && !options->walk_frames;
}

#endif
