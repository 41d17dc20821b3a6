#include "bench/options.h"

#include "tools/number.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2 };

static void print_usage(void)
{
    puts("usage: hiz-bench [OPTION]... [SCENE]...\n"
         "Checks and times libhiz beside baselines. A SCENE is any file that assimp reads; for\n"
         "NAME.obj, views come from NAME.cameras if it exists. The default is a generated city.\n"
         "\n"
         "  --only A,B   run only these sections\n"
         "  --csv FILE   also write the figures there\n"
         "  --near D     the distance of the near plane in each SCENE\n"
         "  --size WxH   draw only at this size, in place of 1080p, 4K and 8K\n"
         "  --full       the sizes of the published figures: the default on a GPU\n"
         "  --quick      fewer boxes and sizes: the default on a software renderer\n"
         "  --smoke      tiny sizes, to try the checks\n"
         "\n"
         "sections:");
    for (int i = 0; sections[i]; i++)
        printf("  %-12s %s\n", sections[i]->name, sections[i]->title);
}

static _Noreturn void refuse(void)
{
    fputs("hiz-bench --help lists the options and sections\n", stderr);
    exit(EXIT_USAGE);
}

static uint64_t section_bit(const char *name, size_t length)
{
    for (int i = 0; sections[i]; i++)
        if (strlen(sections[i]->name) == length && !memcmp(sections[i]->name, name, length))
            return UINT64_C(1) << i;
    fprintf(stderr, "--only: there is no section '%.*s'\n", (int)length, name);
    refuse();
}

static uint64_t section_bits(const char *list)
{
    uint64_t bits = 0;
    do {
        const size_t length = strcspn(list, ",");
        bits |= section_bit(list, length);
        list += length;
    } while (*list++);
    return bits;
}

static float parse_near(const char *text)
{
    const float near = positive_number(text);
    if (near == 0) {
        fprintf(stderr, "--near: '%s' is not a number above 0\n", text);
        refuse();
    }
    return near;
}

static screen parse_screen(const char *text)
{
    screen size = {0};
    if (!read_size(text, &size.width, &size.height)) {
        fprintf(stderr, "--size: '%s' is not WIDTHxHEIGHT, each from 1 to %d\n", text, MAX_SIZE);
        refuse();
    }
    return size;
}

options options_parse(int argc, char **argv)
{
    static const struct option known[] = {{"only", required_argument, NULL, 'o'},
                                          {"csv", required_argument, NULL, 'c'},
                                          {"near", required_argument, NULL, 'n'},
                                          {"full", no_argument, NULL, SIZE_FULL},
                                          {"quick", no_argument, NULL, SIZE_QUICK},
                                          {"smoke", no_argument, NULL, SIZE_SMOKE},
                                          {"help", no_argument, NULL, 'h'},
                                          {"size", required_argument, NULL, 's'},
                                          {0}};
    options chosen = {0};
    for (int option = 0; (option = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        switch (option) {
        case 'o':
            chosen.selected |= section_bits(optarg);
            break;
        case 'c':
            chosen.csv = optarg;
            break;
        case 'n':
            chosen.near = parse_near(optarg);
            break;
        case 's':
            chosen.screen = parse_screen(optarg);
            break;
        case 'h':
            print_usage();
            exit(EXIT_SUCCESS);
        case '?':
            refuse();
        default:
            chosen.size = (size_choice)option;
        }
    }
    /* A user who types `--csv clinic.obj` left out the CSV file's name. Do not overwrite the
     * scene. */
    const char *extension = chosen.csv ? strrchr(chosen.csv, '.') : ".csv";
    if (!extension || strcmp(extension, ".csv") != 0) {
        fprintf(stderr, "--csv: '%s' does not end in .csv\n", chosen.csv);
        refuse();
    }
    if (!chosen.selected)
        chosen.selected = UINT64_MAX;
    chosen.scenes = argv + optind;
    chosen.scene_count = argc - optind;
    if (chosen.near > 0 && !chosen.scene_count) {
        fputs("--near: there is no SCENE to apply it to\n", stderr);
        refuse();
    }
    return chosen;
}
