/* hiz-vulkan's command line. */
#ifndef EXAMPLES_VULKAN_OPTIONS_H
#define EXAMPLES_VULKAN_OPTIONS_H

#include <stdbool.h>
#include <stdint.h>

enum { EXIT_USAGE = 2 };

typedef struct {
    const char *scene, *cameras; /* NULL for the defaults */
    uint32_t frames;
    int width, height;
    float near; /* 0 for the default */
    bool clusters;
} vulkan_options;

/* Ends the program after --help, --version or a bad option. */
vulkan_options options_parse(int argc, char **argv);

#endif
