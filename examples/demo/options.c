#include "examples/demo/options.h"

#include <ctype.h>
#include <getopt.h>
#include <hiz.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_SIZE = 16384, MAX_BOXES = 1 << 25, MAX_FRAMES = 100000000 };

static const char usage[] =
    "Usage: hiz-demo [SCENE] [OPTION]...\n"
    "Cull a generated city, or any scene that assimp reads, and check the answers.\n"
    "\n"
    "  --cameras FILE    the views: a line of six numbers, eye and target, for each\n"
    "  --boxes COUNT     generate a city of that many plain boxes\n"
    "  --precision NAME  exact, tight (default), fast or coarse\n"
    "  --kind NAME       hiz (default) or nbuffer\n"
    "  --size WxH        pixels to draw (default 1920x1080; 1280x720 in a window)\n"
    "  --view NUMBER     the view to picture, or to start the window at (default 1)\n"
    "  --output FILE     where the picture goes (default hiz-demo.png)\n"
    "  --walk FRAMES     walk through the views with two-phase culling instead\n"
    "  --window          fly through the scene instead\n"
    "  --help, --version\n"
    "\n"
    "Exit status: 0 if all is well, 1 for a wrong answer or a bad file, 2 for a bad option.\n";

static const struct option known[] = {
    {"cameras", required_argument, NULL, 'c'},   {"boxes", required_argument, NULL, 'b'},
    {"precision", required_argument, NULL, 'p'}, {"kind", required_argument, NULL, 'k'},
    {"size", required_argument, NULL, 's'},      {"view", required_argument, NULL, 'v'},
    {"output", required_argument, NULL, 'o'},    {"walk", required_argument, NULL, 'w'},
    {"window", no_argument, NULL, 'W'},          {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'V'},         {0},
};

__attribute__((format(printf, 1, 2))) static _Noreturn void refuse(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("hiz-demo: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs("\n", stderr);
    va_end(arguments);
    exit(EXIT_USAGE);
}

/* Returns the number at `text` if it is from 1 to `most` and `terminator` follows it, or else 0. */
static uint32_t number_before(const char *text, char terminator, uint32_t most)
{
    char *end = NULL;
    const unsigned long long number = strtoull(text, &end, 10);
    return isdigit((unsigned char)*text) && *end == terminator && number <= most ? number : 0;
}

static uint32_t parse_count(const char *option, const char *text, uint32_t most)
{
    const uint32_t count = number_before(text, '\0', most);
    if (!count)
        refuse("%s takes a whole number from 1 to %u, not \"%s\"", option, most, text);
    return count;
}

static void parse_size(demo_options *options, const char *text)
{
    options->width = (int)number_before(text, 'x', MAX_SIZE);
    options->height =
        options->width ? (int)number_before(strchr(text, 'x') + 1, '\0', MAX_SIZE) : 0;
    if (!options->height)
        refuse("--size takes WIDTHxHEIGHT, each from 1 to %d, not \"%s\"", MAX_SIZE, text);
}

static uint32_t parse_precision(const char *text)
{
    if (!strcasecmp(text, "exact"))
        return HIZ_PRECISION_EXACT;
    if (!strcasecmp(text, "tight"))
        return HIZ_PRECISION_TIGHT;
    if (!strcasecmp(text, "fast"))
        return HIZ_PRECISION_FAST;
    if (!strcasecmp(text, "coarse"))
        return HIZ_PRECISION_COARSE;
    refuse("--precision takes exact, tight, fast or coarse, not \"%s\"", text);
}

static uint32_t parse_kind(const char *text)
{
    if (!strcasecmp(text, "hiz"))
        return HIZ_KIND_HIZ;
    if (!strcasecmp(text, "nbuffer"))
        return HIZ_KIND_NBUFFER;
    refuse("--kind takes hiz or nbuffer, not \"%s\"", text);
}

/* The name must end in .png, so that a mistyped command cannot overwrite a scene. */
static const char *parse_output(const char *path)
{
    const char *extension = strrchr(path, '.');
    if (!extension || strcasecmp(extension, ".png") != 0)
        refuse("--output takes a name that ends in .png, not \"%s\"", path);
    return path;
}

static void parse_option(demo_options *options, int option, const char *value)
{
    switch (option) {
    case 'c':
        options->cameras = value;
        break;
    case 'b':
        options->boxes = parse_count("--boxes", value, MAX_BOXES);
        break;
    case 'p':
        options->precision = parse_precision(value);
        break;
    case 'k':
        options->kind = parse_kind(value);
        break;
    case 's':
        parse_size(options, value);
        break;
    case 'v':
        options->view = parse_count("--view", value, UINT32_MAX);
        break;
    case 'o':
        options->output = parse_output(value);
        break;
    case 'w':
        options->walk_frames = parse_count("--walk", value, MAX_FRAMES);
        break;
    case 'W':
        options->window = true;
        break;
    case 'h':
        fputs(usage, stdout);
        exit(EXIT_SUCCESS);
    case 'V':
        printf("hiz-demo %d.%d.%d\n", HIZ_VERSION_MAJOR, HIZ_VERSION_MINOR, HIZ_VERSION_PATCH);
        exit(EXIT_SUCCESS);
    default:
        refuse("--help lists the options");
    }
}

static void refuse_clashes(const demo_options *options)
{
    if (options->scene && options->boxes)
        refuse("--boxes generates a scene, so it cannot go with \"%s\"", options->scene);
    if (options->window && options->walk_frames)
        refuse("choose one of --walk and --window");
    if (options->output && (options->window || options->walk_frames))
        refuse("--walk and --window write no picture, so they cannot go with --output");
    if (options->view && options->walk_frames)
        refuse("--walk visits every view, so it cannot go with --view");
}

demo_options options_parse(int argc, char **argv)
{
    demo_options options = {.kind = HIZ_KIND_HIZ, .precision = HIZ_PRECISION_TIGHT};
    for (int option = 0; (option = getopt_long(argc, argv, "h", known, NULL)) != -1;)
        parse_option(&options, option, optarg);
    options.scene = argv[optind];
    if (argc - optind > 1)
        refuse("\"%s\" is a second scene; a file of views goes after --cameras", argv[optind + 1]);
    refuse_clashes(&options);

    if (!options.width)
        parse_size(&options, options.window ? "1280x720" : "1920x1080");
    if (!options.output)
        options.output = "hiz-demo.png";
    if (!options.view)
        options.view = 1;
    return options;
}
