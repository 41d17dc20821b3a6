#include "examples/demo/demo.h"
#include "tools/city.h"
#include "tools/gpu.h"
#include "tools/headless.h"
#include "tools/memory.h"
#include "tools/require.h"

#include <stdio.h>
#include <stdlib.h>

enum { CITY_SEED = 1 };

static bool load(scene *world, const demo_options *options)
{
    if (options->boxes)
        *world = city_generate_boxes(options->boxes, CITY_SEED);
    else if (options->city == CITY_DETAILED)
        *world = city_generate_detailed(CITY_DEFAULT_BLOCKS, CITY_SEED);
    else if (options->city == CITY_PLAIN)
        *world = city_generate(CITY_DEFAULT_BLOCKS, CITY_SEED);
    else if (!scene_load(world, options->scene))
        return false;
    return !options->cameras || scene_load_views(world, options->cameras);
}

static bool run_mode(hiz_context *context, scene_renderers painters, const render_target *target,
                     const demo_options *options)
{
    if (options->walk_frames)
        return run_walk(context, painters, target, options);
    const bool right = run_views(context, painters.objects, target, options);
    return (!painters.instances->world || run_whole_frame(context, painters, target, options)) &&
           right;
}

static bool run_headless(const scene *world, const demo_options *options)
{
    headless gl;
    if (!headless_open(&gl, (headless_options){.version = 43}))
        return false;
    printf("%s: %u objects at %dx%d on %s\n", options->scene ? options->scene : "city",
           world->object_count, options->width, options->height, glGetString(GL_RENDERER));

    hiz_context *context = require_hiz_context(eglGetProcAddress);
    renderer painter = renderer_create(world);
    instance_renderer instanced = demo_instance_renderer(world, options);
    render_target target = target_create(options->width, options->height, GL_DEPTH_COMPONENT24);
    const bool right = run_mode(context, (scene_renderers){&painter, &instanced}, &target, options);

    target_destroy(&target);
    instance_renderer_destroy(&instanced);
    renderer_destroy(&painter);
    hiz_context_destroy(context);
    const bool clean = gpu_raised_no_error();
    headless_close(&gl);
    return right && clean;
}

static int run(scene *world, const demo_options *options)
{
    if (options->view > world->view_count) {
        fprintf(stderr, "hiz-demo: --view is %u, but the last view is %u\n", options->view,
                world->view_count);
        return EXIT_USAGE;
    }
    if (options->near > 0 && !scene_set_near(world, options->near))
        return EXIT_USAGE;
    return (options->window ? run_window : run_headless)(world, options) ? EXIT_SUCCESS
                                                                         : EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    explain_crashes_for_memory();
    const demo_options options = options_parse(argc, argv);
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    scene world = {0};
    const int status = load(&world, &options) ? run(&world, &options) : EXIT_FAILURE;
    scene_free(&world);
    return status;
}
