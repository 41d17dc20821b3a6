/* A walk under several lights, drawn with and without litmaps: shadow maps in any scene, and shadow
 * volumes too in the generated city, whose meshes are closed. */
#include "examples/shadows/maps.h"
#include "examples/shadows/volumes.h"
#include "tools/city.h"
#include "tools/gpu.h"
#include "tools/headless.h"
#include "tools/memory.h"
#include "tools/png.h"
#include "tools/require.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { EXIT_USAGE = 2, MAX_FRAMES = 100000, MAX_HEIGHT = 4320 };
#define STREET_LEVEL 5.0F /* an eye below this is in the street */
static const char picture_path[] = "hiz-shadows.png";

static const char usage[] =
    "Usage: hiz-shadows [SCENE] [OPTION]...\n"
    "Draw shadows with and without litmaps, compare them, and write hiz-shadows.png.\n"
    "A generated city gets shadow maps and shadow volumes; a SCENE, shadow maps alone.\n"
    "\n"
    "  --cameras FILE   the views: a line of six numbers, eye and target, for each\n"
    "  --frames COUNT   of the walk, each under the next light (default 4 for each view)\n"
    "  --height PIXELS  of the 16:9 picture (default 720)\n";

typedef struct {
    const char *scene, *cameras;
    uint32_t frames, height;
} options;

typedef struct {
    counters maps[LIGHT_KINDS];
    counters street[LIGHT_KINDS], above;
} walk_counters;

static uint32_t parse_number(const char *option, const char *text, long most)
{
    char *end = NULL;
    const long number = strtol(text, &end, 10);
    if (!*end && number >= 1 && number <= most)
        return (uint32_t)number;
    fprintf(stderr, "%s: '%s' is not a number from 1 to %ld\n", option, text, most);
    exit(EXIT_USAGE);
}

static _Noreturn void show_usage(bool asked)
{
    fputs(usage, asked ? stdout : stderr);
    exit(asked ? EXIT_SUCCESS : EXIT_USAGE);
}

static options parse_options(int argc, char **argv)
{
    static const struct option known[] = {{"cameras", required_argument, NULL, 'c'},
                                          {"frames", required_argument, NULL, 'f'},
                                          {"height", required_argument, NULL, 'y'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
    options given = {.height = 720};
    for (int option = 0; (option = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        if (option == 'c')
            given.cameras = optarg;
        else if (option == 'f')
            given.frames = parse_number("--frames", optarg, MAX_FRAMES);
        else if (option == 'y')
            given.height = parse_number("--height", optarg, MAX_HEIGHT);
        else
            show_usage(option == 'h');
    }
    if (argc - optind > 1)
        show_usage(false);
    given.scene = argv[optind];
    return given;
}

static bool write_picture(const render_target *target)
{
    uint32_t *pixels = target_read_color(target);
    const bool written = png_write(picture_path, target->width, target->height, pixels);
    free(pixels);
    return written;
}

static bool walk(lit_scene *s, const options *given, walk_counters *all)
{
    const scene *world = s->painter.world;
    const bool with_volumes = !given->scene;
    const uint32_t frames = given->frames;
    maps m = maps_create(s);
    volumes v = with_volumes ? volumes_create(world) : (volumes){0};
    bool written = true;
    for (uint32_t frame = 0; frame < frames && written; frame++) {
        const camera view = camera_on_walk(world->views, world->view_count, frame, frames);
        const light_kind kind = frame % LIGHT_KINDS;
        s->world_to_clip = camera_matrix(view, s->target.width, s->target.height);
        s->lamp = light_place(kind, scene_extent(world), view);
        maps_compare(&m, s, &all->maps[kind]);
        if (with_volumes)
            volumes_compare(&v, s, view.eye.y < STREET_LEVEL ? &all->street[kind] : &all->above);
        if (frame == 0)
            written = write_picture(&s->target);
    }
    volumes_destroy(&v);
    maps_destroy(&m);
    return written;
}

static void print_row(const char *name, counters row)
{
    if (row.plain)
        printf("%-16s %12" PRIu64 " %12" PRIu64 " %6.1f%% %14" PRIu64 "\n", name, row.plain,
               row.culled, percent_saved(row), row.differing);
}

static counters print_table(const char *title, const char *unit, const counters rows[LIGHT_KINDS])
{
    counters sum = {0};
    printf("\n%-16s %12s %12s %7s %14s\n", title, unit, "with litmap", "saved", "pixels differ");
    for (light_kind kind = 0; kind < LIGHT_KINDS; kind++) {
        print_row(light_names[kind], rows[kind]);
        sum.plain += rows[kind].plain;
        sum.culled += rows[kind].culled;
        sum.differing += rows[kind].differing;
    }
    print_row("all", sum);
    return sum;
}

static bool report(const walk_counters *all, bool with_volumes)
{
    const counters mapped = print_table("shadow maps", "casters", all->maps);
    if (!with_volumes) {
        printf("\nshadow-map casters saved: %.1f%%\n", percent_saved(mapped));
        return !mapped.differing;
    }
    const counters street = print_table("shadow volumes", "fragments", all->street);
    print_row("from above", all->above);
    printf("\nshadow-volume fragments saved on street views: %.1f%%\n", percent_saved(street));
    return !mapped.differing && !street.differing && !all->above.differing;
}

static bool run(const scene *world, options *given)
{
    headless gl;
    if (!headless_open(&gl, (headless_options){.version = 43}))
        return false;
    const int height = (int)given->height, width = height * 16 / 9;
    given->frames = given->frames ? given->frames : LIGHT_KINDS * world->view_count;
    printf("%s: %u objects, %u frames at %dx%d on %s\n", given->scene ? given->scene : "city",
           world->object_count, given->frames, width, height, glGetString(GL_RENDERER));
    fflush(stdout);

    hiz_context *context = require_hiz_context(eglGetProcAddress);
    lit_scene s = lit_scene_create(context, world, width, height);
    walk_counters all = {0};
    const bool right = walk(&s, given, &all) && report(&all, !given->scene);
    lit_scene_destroy(&s);
    hiz_context_destroy(context);
    const bool clean = gpu_raised_no_error();
    headless_close(&gl);
    return right && clean;
}

int main(int argc, char **argv)
{
    explain_crashes_for_memory();
    options given = parse_options(argc, argv);
    scene world = given.scene ? (scene){0} : city_generate(CITY_DEFAULT_BLOCKS, 1);
    const bool right = (!given.scene || scene_load(&world, given.scene)) &&
                       (!given.cameras || scene_load_views(&world, given.cameras)) &&
                       run(&world, &given);
    scene_free(&world);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
