/* Snow in the generated city, culled in the vertex shader against a small N-buffer. */
#include "examples/particles/snow.h"
#include "tools/city.h"
#include "tools/headless.h"
#include "tools/memory.h"
#include "tools/png.h"
#include "tools/renderer.h"
#include "tools/require.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 1920, HEIGHT = 1080, DEFAULT_COUNT = 1000000, EXIT_USAGE = 2 };
static const char picture_path[] = "hiz-particles.png";

typedef struct {
    hiz_context *context;
    hiz_pyramid *nbuffer;
    renderer painter;
    render_target target;
    snow flakes;
} example;

/* The N-buffer holds the depth and four levels above it: squares of 1, 2, 4, 8 and 16 pixels. */
static hiz_pyramid *create_nbuffer(hiz_context *context)
{
    const hiz_pyramid_desc *desc =
        HIZ_DESC(hiz_pyramid_desc, .kind = HIZ_KIND_NBUFFER, .max_square = SNOW_MAX_SIZE,
                 .conventions = &camera_conventions, .width = WIDTH, .height = HEIGHT);
    hiz_pyramid *nbuffer = NULL;
    require_hiz(context, hiz_pyramid_create(context, desc, &nbuffer));
    require_hiz(context, hiz_pyramid_bind(nbuffer, SNOW_TEXTURE_UNIT, SNOW_UNIFORM_BINDING));
    return nbuffer;
}

/* Returns the picture, to be passed to free(). */
static uint32_t *draw_frame(example *e, snow_mode mode)
{
    const mat4s world_to_clip = e->flakes.world_to_clip;
    renderer_render(&e->painter, &e->target, PASS_SHADED, world_to_clip);
    if (mode == SNOW_CULLED) {
        const hiz_rebuild_desc *desc =
            HIZ_DESC(hiz_rebuild_desc, .world_to_clip = world_to_clip.raw[0],
                     .source = HIZ_DESC(hiz_depth_source, .name = e->target.depth));
        require_hiz(e->context, hiz_pyramid_rebuild(e->nbuffer, desc));
    }
    snow_draw(&e->flakes, &e->target, mode);
    return target_read_color(&e->target);
}

/* Draws the frame both ways, and writes the culled picture if there is a path. */
static bool pictures_match(example *e, const char *name, const char *path)
{
    uint32_t *plain = draw_frame(e, SNOW_PLAIN), *culled = draw_frame(e, SNOW_CULLED);
    uint32_t differing = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        differing += plain[i] != culled[i];
    printf("%s: %u pixels differ with culling\n", name, differing);
    const bool written = !path || png_write(path, WIDTH, HEIGHT, culled);
    free(plain);
    free(culled);
    return written && !differing;
}

static bool run(example *e, const scene *city)
{
    const mat4s street = camera_matrix(city->views[0], WIDTH, HEIGHT);
    const mat4s roofs = camera_matrix(city->views[city->view_count - 1], WIDTH, HEIGHT);
    snow_fall(&e->flakes, 0, roofs, 1);
    bool correct = pictures_match(e, "above the roofs, 1x1 to 16x16", NULL);
    snow_fall(&e->flakes, 1, street, 1);
    correct &= pictures_match(e, "in the street, 1x1 to 16x16", picture_path);
    snow_fall(&e->flakes, 2, street, SNOW_MAX_SIZE);
    correct &= pictures_match(e, "in the street, all 16x16", NULL);

    const snow_counts counts = snow_count_sprites(&e->flakes, &e->target);
    printf("visible: %u, of which %u were culled\n", counts.visible, counts.wrongly_culled);
    printf("hidden on screen: %u, of which %u were culled\n", counts.hidden, counts.culled);
    if (counts.hidden)
        printf("hidden 16x16 sprites culled: %.2f%%\n", 100.0 * counts.culled / counts.hidden);
    return correct && !counts.wrongly_culled;
}

static uint32_t parse_count(int argc, char **argv)
{
    if (argc == 1)
        return DEFAULT_COUNT;
    if (argc == 3 && !strcmp(argv[1], "--count")) {
        char *end = NULL;
        const long count = strtol(argv[2], &end, 10);
        if (!*end && count >= 1 && count <= SNOW_MAX_COUNT)
            return (uint32_t)count;
        fprintf(stderr, "--count: '%s' is not a number from 1 to %d\n", argv[2], SNOW_MAX_COUNT);
        exit(EXIT_USAGE);
    }
    const bool asked = !strcmp(argv[1], "--help");
    fprintf(asked ? stdout : stderr,
            "Usage: hiz-particles [--count PARTICLES]\n"
            "Draw snow (%d particles by default) with and without culling, and write %s.\n",
            DEFAULT_COUNT, picture_path);
    exit(asked ? EXIT_SUCCESS : EXIT_USAGE);
}

int main(int argc, char **argv)
{
    explain_crashes_for_memory();
    const uint32_t count = parse_count(argc, argv);
    headless gl;
    if (!headless_open(&gl, (headless_options){.version = 43}))
        return EXIT_FAILURE;
    printf("%u particles at %dx%d on %s\n", count, WIDTH, HEIGHT, glGetString(GL_RENDERER));

    scene city = city_generate(CITY_DEFAULT_BLOCKS, 1);
    example e = {.context = require_hiz_context(eglGetProcAddress),
                 .painter = renderer_create(&city),
                 .target = target_create(WIDTH, HEIGHT, GL_DEPTH_COMPONENT24),
                 .flakes = snow_create(count, &city)};
    e.nbuffer = create_nbuffer(e.context);
    const bool correct = run(&e, &city);

    hiz_pyramid_destroy(e.nbuffer);
    hiz_context_destroy(e.context);
    snow_destroy(&e.flakes);
    target_destroy(&e.target);
    renderer_destroy(&e.painter);
    scene_free(&city);
    headless_close(&gl);
    return correct ? EXIT_SUCCESS : EXIT_FAILURE;
}
