#include "examples/demo/options.h"

#include "tools/number.h"

#include <getopt.h>
#include <hiz.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_BOXES = 1 << 25, MAX_FRAMES = 100000000 };

static const char usage[] =
    "Usage: hiz-demo [SCENE] [OPTION]...\n"
    "Cull a generated city, or any scene that assimp reads, and check the answers.\n"
    "\n"
    "  --cameras FILE    the views: a line of six numbers, eye and target, for each\n"
    "  --boxes COUNT     generate a city of that many plain boxes\n"
    "  --city NAME       detailed or plain (the default for a walk or a window without --draw)\n"
    "  --draw NAME       cull and draw objects, instances or clusters in two phases;\n"
    "                    or cpu, with a draw call for each object\n"
    "  --detail PIXELS   use levels of detail whose error is below this (default: none)\n"
    "  --near DISTANCE   the near plane (default 0.1, scaled to suit the scene)\n"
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
    {"version", no_argument, NULL, 'V'},         {"city", required_argument, NULL, 'C'},
    {"draw", required_argument, NULL, 'd'},      {"detail", required_argument, NULL, 'D'},
    {"near", required_argument, NULL, 'n'},      {0},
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

static uint32_t parse_count(const char *option, const char *text, uint32_t most)
{
    const uint32_t count = number_before(text, '\0', most);
    if (!count)
        refuse("%s takes a whole number from 1 to %u, not \"%s\"", option, most, text);
    return count;
}

static void parse_size(demo_options *options, const char *text)
{
    if (!read_size(text, &options->width, &options->height))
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

static float parse_positive(const char *option, const char *text)
{
    const float number = positive_number(text);
    if (number == 0)
        refuse("%s takes a number above 0, such as 0.5, not \"%s\"", option, text);
    return number;
}

static city_choice parse_city(const char *text)
{
    if (!strcasecmp(text, "detailed"))
        return CITY_DETAILED;
    if (!strcasecmp(text, "plain"))
        return CITY_PLAIN;
    refuse("--city takes detailed or plain, not \"%s\"", text);
}

static draw_mode parse_draw(const char *text)
{
    for (draw_mode mode = 0; mode < DRAW_MODE_COUNT; mode++)
        if (!strcasecmp(text, draw_mode_name(mode)))
            return mode;
    refuse("--draw takes objects, instances, clusters or cpu, not \"%s\"", text);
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
    case 'C':
        options->city = parse_city(value);
        break;
    case 'd':
        options->culling.mode = parse_draw(value);
        options->draw_modes = 1U << options->culling.mode;
        break;
    case 'D':
        options->culling.threshold = parse_positive("--detail", value);
        break;
    case 'n':
        options->near = parse_positive("--near", value);
        break;
    case 'p':
        options->culling.precision = parse_precision(value);
        break;
    case 'k':
        options->culling.kind = parse_kind(value);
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
    if (options->city && (options->scene || options->boxes))
        refuse("--city generates a scene, so it cannot go with %s",
               options->scene ? options->scene : "--boxes");
    if (options->boxes && draw_mode_is_instanced(options->culling.mode))
        refuse("--boxes has no meshes, so it cannot go with --draw %s",
               draw_mode_name(options->culling.mode));
    if (options->culling.threshold > 0 && !draw_mode_is_instanced(options->culling.mode))
        refuse("--detail needs --draw instances or --draw clusters");
    if (options->window && options->culling.mode == DRAW_CPU)
        refuse("--window cannot go with --draw cpu; try --walk");
    if (options->window && options->walk_frames)
        refuse("choose one of --walk and --window");
    if (options->output && (options->window || options->walk_frames))
        refuse("--walk and --window write no picture, so they cannot go with --output");
    if (options->view && options->walk_frames)
        refuse("--walk visits every view, so it cannot go with --view");
}

demo_options options_parse(int argc, char **argv)
{
    demo_options options = {.culling = {.kind = HIZ_KIND_HIZ, .precision = HIZ_PRECISION_TIGHT}};
    for (int option = 0; (option = getopt_long(argc, argv, "h", known, NULL)) != -1;)
        parse_option(&options, option, optarg);
    options.scene = argv[optind];
    if (argc - optind > 1)
        refuse("\"%s\" is a second scene; a file of views goes after --cameras", argv[optind + 1]);
    refuse_clashes(&options);

    const bool still = options_are_still(&options);
    if (!options.city && !options.scene && !options.boxes)
        options.city = still || options.draw_modes ? CITY_DETAILED : CITY_PLAIN;
    if (!options.draw_modes && still && options.city == CITY_DETAILED)
        options.draw_modes = 1U << DRAW_OBJECTS | 1U << DRAW_INSTANCES | 1U << DRAW_CLUSTERS;
    if (!options.width)
        parse_size(&options, options.window ? "1280x720" : "1920x1080");
    if (!options.output)
        options.output = "hiz-demo.png";
    if (!options.view)
        options.view = 1;
    return options;
}
