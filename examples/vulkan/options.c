#include "examples/vulkan/options.h"

#include "tools/number.h"

#include <err.h>
#include <getopt.h>
#include <hiz.h>
#include <stdio.h>
#include <strings.h>

enum { MAX_FRAMES = 100000000 };

static const char usage[] =
    "Usage: hiz-vulkan [SCENE] [OPTION]... --walk FRAMES\n"
    "Walk through a generated city, or any scene that assimp reads, with two-phase culling on\n"
    "Vulkan. Compare each frame's depth with that of drawing everything.\n"
    "\n"
    "  --walk FRAMES     the length of the walk\n"
    "  --cameras FILE    the views: a line of six numbers, eye and target, for each\n"
    "  --draw NAME       cull and draw instances or clusters (default)\n"
    "  --near DISTANCE   the near plane (default 0.1, scaled to suit the scene)\n"
    "  --size WxH        pixels to draw (default 1920x1080)\n"
    "  --help, --version\n"
    "\n"
    "Exit status: 0 if all is well, 1 for a wrong answer, a bad file or no Vulkan device, 2 for a\n"
    "bad option.\n";

static const struct option known[] = {
    {"walk", required_argument, NULL, 'w'}, {"cameras", required_argument, NULL, 'c'},
    {"draw", required_argument, NULL, 'd'}, {"near", required_argument, NULL, 'n'},
    {"size", required_argument, NULL, 's'}, {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'V'},    {0},
};

static void parse_option(vulkan_options *options, int option, const char *value)
{
    switch (option) {
    case 'w':
        options->frames = number_before(value, '\0', MAX_FRAMES);
        if (!options->frames)
            errx(EXIT_USAGE, "--walk takes a whole number from 1 to %d, not \"%s\"", MAX_FRAMES,
                 value);
        break;
    case 'c':
        options->cameras = value;
        break;
    case 'd':
        options->clusters = strcasecmp(value, "clusters") == 0;
        if (!options->clusters && strcasecmp(value, "instances") != 0)
            errx(EXIT_USAGE, "--draw takes instances or clusters, not \"%s\"", value);
        break;
    case 'n':
        options->near = positive_number(value);
        if (options->near == 0)
            errx(EXIT_USAGE, "--near takes a number above 0, such as 0.5, not \"%s\"", value);
        break;
    case 's':
        if (!read_size(value, &options->width, &options->height))
            errx(EXIT_USAGE, "--size takes WIDTHxHEIGHT, each from 1 to %d, not \"%s\"", MAX_SIZE,
                 value);
        break;
    case 'h':
        fputs(usage, stdout);
        exit(EXIT_SUCCESS);
    case 'V':
        printf("hiz-vulkan %d.%d.%d\n", HIZ_VERSION_MAJOR, HIZ_VERSION_MINOR, HIZ_VERSION_PATCH);
        exit(EXIT_SUCCESS);
    default:
        errx(EXIT_USAGE, "--help lists the options");
    }
}

vulkan_options options_parse(int argc, char **argv)
{
    vulkan_options options = {.width = 1920, .height = 1080, .clusters = true};
    for (int option = 0; (option = getopt_long(argc, argv, "h", known, NULL)) != -1;)
        parse_option(&options, option, optarg);
    options.scene = argv[optind];
    if (argc - optind > 1)
        errx(EXIT_USAGE, "\"%s\" is a second scene; a file of views goes after --cameras",
             argv[optind + 1]);
    if (!options.frames)
        errx(EXIT_USAGE, "give the length of the walk, such as --walk 100");
    return options;
}
